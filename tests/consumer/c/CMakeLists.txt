# A project without C++, which .ci/consumers builds against the installed package.
cmake_minimum_required(VERSION 3.21)
project(consumer LANGUAGES C)

find_package(parallax 0.1 REQUIRED COMPONENTS c)
add_executable(shift ../../../tools/examples/shift.c)
target_link_libraries(shift PRIVATE parallax::c m)
