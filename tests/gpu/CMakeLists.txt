parallax_add_test(gpu SOURCES dispatcher_test.cpp slices_test.cpp transfer_test.cpp ../imaging/pyramid_test.cpp)
