target_sources(parallax PRIVATE
    alignment.cpp depth.cpp drift.cpp margins.cpp rectifier.cpp reprojection.cpp rig.cpp row_match.cpp screening.cpp
    warps.cpp)
