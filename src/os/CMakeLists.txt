target_sources(parallax PRIVATE copy_threads.cpp cores.cpp egl.cpp fork.cpp)
