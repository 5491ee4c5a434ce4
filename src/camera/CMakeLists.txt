target_sources(parallax PRIVATE alignment.cpp depth.cpp rectifier.cpp reprojection.cpp rig.cpp row_match.cpp)
