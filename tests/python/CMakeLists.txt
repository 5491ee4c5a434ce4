if(NOT (PARALLAX_BUILD_PYTHON AND PARALLAX_BUILD_TOOLS))
    parallax_skip_tests("they need PARALLAX_BUILD_PYTHON and the tools, as tools/run-tests.sh has them" python)
    return()
endif()

find_package(Python REQUIRED COMPONENTS Interpreter)
file(GLOB scripts CONFIGURE_DEPENDS test_*.py)
foreach(script IN LISTS scripts)
    get_filename_component(module ${script} NAME_WE)
    string(REPLACE test_ python_ name ${module})
    add_test(NAME ${name} COMMAND Python::Interpreter -B -m pytest -q ${script} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
    # That is pytest's last line when it has run nothing.
    set_tests_properties(${name} PROPERTIES SKIP_REGULAR_EXPRESSION "(^|\n)[0-9]+ skipped in " ENVIRONMENT
        "PYTHONPATH=${PROJECT_BINARY_DIR}/python;PARALLAX=$<TARGET_FILE:parallax_cli>;PARALLAX_SAMPLE=$<TARGET_FILE:parallax_sample>")
endforeach()
