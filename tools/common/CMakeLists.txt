add_library(parallax_tools_common STATIC
    resize.cpp)
parallax_target_defaults(parallax_tools_common)
target_include_directories(parallax_tools_common PUBLIC ${PROJECT_SOURCE_DIR}/tools)
target_link_libraries(parallax_tools_common PUBLIC parallax::parallax)
