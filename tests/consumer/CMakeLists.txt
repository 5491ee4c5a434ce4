# A project of its own, which .ci/consumers builds against parallax in each way that a user can.
cmake_minimum_required(VERSION 3.21)
project(consumer LANGUAGES CXX)

if(WAY STREQUAL FetchContent)
    include(FetchContent)
    FetchContent_Declare(parallax GIT_REPOSITORY ${FROM} GIT_TAG main)
    FetchContent_MakeAvailable(parallax)
elseif(WAY STREQUAL add_subdirectory)
    # Where FetchContent builds, so that the library compiles once for both.
    add_subdirectory(${FROM} _deps/parallax-build)
else()
    find_package(parallax 0.1 REQUIRED COMPONENTS ${COMPONENTS} PATHS ${FROM} NO_DEFAULT_PATH)
endif()

add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE parallax::parallax parallax::headless)

if(io IN_LIST COMPONENTS)
    add_executable(disparity ../../tools/examples/disparity.cpp)
    target_link_libraries(disparity PRIVATE parallax::headless parallax::io)
endif()

foreach(target parallax_cli parallax_view parallax_test_support)
    if(TARGET ${target})
        message(FATAL_ERROR "A consumer must not build ${target}")
    endif()
endforeach()
