find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)

file(GLOB scripts CONFIGURE_DEPENDS test_*.py)
foreach(script IN LISTS scripts)
    get_filename_component(module ${script} NAME_WE)
    string(REPLACE test_ cli_ name ${module})
    add_test(NAME ${name} COMMAND Python3::Interpreter -B -m unittest ${module}
        WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    set_tests_properties(${name} PROPERTIES ENVIRONMENT
        "PARALLAX=$<TARGET_FILE:parallax_cli>;PARALLAX_SAMPLE=$<TARGET_FILE:parallax_sample>;PARALLAX_FFMPEG=$<TARGET_EXISTS:parallax_ffmpeg>")
endforeach()
set_tests_properties(cli_videos PROPERTIES SKIP_REGULAR_EXPRESSION "OK \\(skipped=")
