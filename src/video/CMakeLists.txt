target_sources(parallax PRIVATE cuts.cpp frame_interpolator.cpp interpolator.cpp synthesis.cpp)
