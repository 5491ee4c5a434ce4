parallax_add_test(gpu SOURCES dispatcher_test.cpp ../imaging/pyramid_test.cpp)
