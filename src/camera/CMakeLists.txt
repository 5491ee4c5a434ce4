target_sources(parallax PRIVATE alignment.cpp depth.cpp rectifier.cpp rig.cpp)
