# It reaches the library's internals, which a shared library hides.
if(NOT BUILD_SHARED_LIBS)
    add_executable(parallax_judge judge.cpp)
    parallax_target_defaults(parallax_judge)
    set_target_properties(parallax_judge PROPERTIES OUTPUT_NAME parallax-judge)
    target_include_directories(parallax_judge PRIVATE ${PROJECT_SOURCE_DIR}/src)
    target_link_libraries(parallax_judge PRIVATE parallax::headless parallax::io PkgConfig::epoxy glm::glm)
endif()
