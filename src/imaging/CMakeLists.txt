target_sources(parallax PRIVATE input.cpp pyramid.cpp)
