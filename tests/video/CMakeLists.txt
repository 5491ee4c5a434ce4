parallax_add_test(video SOURCES video_test.cpp)
