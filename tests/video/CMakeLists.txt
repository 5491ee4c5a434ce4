parallax_add_test(video SOURCES video_test.cpp stages_test.cpp reference.cpp)
