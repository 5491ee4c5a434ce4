parallax_add_test(camera SOURCES camera_test.cpp)
