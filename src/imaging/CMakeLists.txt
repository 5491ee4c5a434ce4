target_sources(parallax PRIVATE draw.cpp input.cpp pyramid.cpp)
