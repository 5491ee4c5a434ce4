find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)

add_test(NAME wine_commands COMMAND Python3::Interpreter -B -m unittest test_wine
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(wine_commands PROPERTIES ENVIRONMENT
    "PROGRAMS=$<TARGET_FILE_DIR:parallax_cli>;OBJDUMP=${CMAKE_OBJDUMP}")
