parallax_add_test(gpu SOURCES capabilities_test.cpp dispatcher_test.cpp slices_test.cpp transfer_test.cpp
    ../imaging/packing_test.cpp ../imaging/pyramid_test.cpp)
