parallax_add_test(c SOURCES c_test.cpp LIBRARIES parallax::c)

if(TARGET example_shift)
    add_test(NAME c_example COMMAND example_shift)
    set_tests_properties(c_example PROPERTIES PASS_REGULAR_EXPRESSION "moved by 2\\.[4-6], -(0\\.9|1\\.[01])\n")
endif()
