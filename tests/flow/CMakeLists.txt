parallax_add_test(flow SOURCES
    accuracy_test.cpp
    dense_reference.cpp
    patch_reference.cpp
    pipeline_test.cpp
    precise_test.cpp
    scenes.cpp
    stages_test.cpp)
