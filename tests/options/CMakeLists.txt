parallax_add_test(options SOURCES options_test.cpp score_test.cpp)
