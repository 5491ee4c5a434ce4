target_sources(parallax PRIVATE draw.cpp frame_layout.cpp frame_view.cpp input.cpp pack.cpp pyramid.cpp unpack.cpp)
