cmake_minimum_required(VERSION 3.21)
project(parallax VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Dense optical flow and stereo disparity on any OpenGL 4.5 GPU")

option(PARALLAX_BUILD_TOOLS "Build the command line and the other tools" ${PROJECT_IS_TOP_LEVEL})
option(PARALLAX_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(PARALLAX_BUILD_IO "Build parallax::io even without the tools and tests, which need it" OFF)
option(PARALLAX_WARNINGS_AS_ERRORS "Fail the build on a compiler warning" OFF)

if(PROJECT_IS_TOP_LEVEL)
    if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
        set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
    endif()
    set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
    set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endif()

include(cmake/TargetDefaults.cmake)
include(cmake/EmbedShaders.cmake)

find_package(PkgConfig REQUIRED)
pkg_check_modules(epoxy REQUIRED IMPORTED_TARGET epoxy)
find_package(glm REQUIRED)

add_subdirectory(src)
if(PARALLAX_BUILD_TOOLS)
    add_subdirectory(tools)
endif()
if(PARALLAX_BUILD_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
