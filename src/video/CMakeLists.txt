target_sources(parallax PRIVATE cuts.cpp frame_interpolator.cpp interpolator.cpp motion.cpp synthesis.cpp)
