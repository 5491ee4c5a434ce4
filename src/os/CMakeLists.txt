target_sources(parallax PRIVATE egl.cpp fork.cpp)
