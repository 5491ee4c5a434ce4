target_sources(parallax PRIVATE cuts.cpp synthesis.cpp interpolator.cpp)
