# Tests that need a display, which Xvfb provides.
find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)
find_program(XVFB Xvfb)
find_program(XDOTOOL xdotool)
pkg_check_modules(window_hosts QUIET IMPORTED_TARGET sdl2 glfw3 glew)
if(NOT XVFB OR NOT XDOTOOL OR NOT window_hosts_FOUND OR NOT TARGET parallax_view)
    parallax_skip_tests("tools/run-tests.sh installs what the tests with windows need" windows_hosts windows_viewer)
    return()
endif()

add_executable(window_guest guest.cpp)
parallax_target_defaults(window_guest)
set_target_properties(window_guest PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
target_link_libraries(window_guest PRIVATE parallax::headless PkgConfig::window_hosts)

foreach(name hosts viewer)
    add_test(NAME windows_${name} COMMAND Python3::Interpreter -B -m unittest test_${name}
        WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    set_tests_properties(windows_${name} PROPERTIES ENVIRONMENT
        "PROGRAMS=$<TARGET_FILE_DIR:parallax_view>;GUEST=$<TARGET_FILE:window_guest>;SCREENSHOTS=${CMAKE_CURRENT_BINARY_DIR}")
endforeach()
