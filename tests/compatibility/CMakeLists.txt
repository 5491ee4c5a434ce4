# What users of release 0.1.0 wrote and stored. Add to it after a release, but never change it to make it pass.
# .ci/consumers also builds it as a project of its own, against the installed package.
cmake_minimum_required(VERSION 3.21)
project(compatibility LANGUAGES CXX)

if(PROJECT_IS_TOP_LEVEL)
    find_package(parallax 0.1 REQUIRED COMPONENTS headless io)
endif()
find_package(PkgConfig REQUIRED)
pkg_check_modules(host_epoxy REQUIRED IMPORTED_TARGET epoxy)

add_executable(released_api main.cpp options.cpp gpu.cpp files.cpp)
target_link_libraries(released_api PRIVATE parallax::parallax parallax::headless parallax::io PkgConfig::host_epoxy)

if(NOT PROJECT_IS_TOP_LEVEL)
    parallax_target_defaults(released_api)
    target_compile_options(released_api PRIVATE ${parallax_unoptimised})
    set_target_properties(released_api PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${parallax_BINARY_DIR}/tests)
    add_test(NAME compatibility_api COMMAND released_api ${PROJECT_SOURCE_DIR}/files ${PROJECT_BINARY_DIR}/written)
    if(PARALLAX_BUILD_TOOLS AND NOT WIN32)
        find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)
        add_test(NAME compatibility_commands COMMAND Python3::Interpreter -B -m unittest test_commands
            WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
        set_tests_properties(compatibility_commands PROPERTIES ENVIRONMENT PROGRAMS=$<TARGET_FILE_DIR:parallax_cli>)
    endif()
endif()
