find_package(Catch2 REQUIRED)

# Catch2 2 is header-only, and its main is slow to compile, so it is built once.
add_library(parallax_test_support STATIC support/gpu.cpp)
parallax_target_defaults(parallax_test_support)
target_include_directories(parallax_test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(parallax_test_support PUBLIC parallax::headless PkgConfig::epoxy glm::glm)
if(Catch2_VERSION VERSION_LESS 3)
    target_sources(parallax_test_support PRIVATE support/catch2_main.cpp)
    set_source_files_properties(support/catch2_main.cpp PROPERTIES COMPILE_OPTIONS -O0)
    target_link_libraries(parallax_test_support PUBLIC Catch2::Catch2)
else()
    target_compile_definitions(parallax_test_support PUBLIC PARALLAX_CATCH2_V3)
    target_link_libraries(parallax_test_support PUBLIC Catch2::Catch2WithMain)
endif()

# One program for each module, build/tests/test_NAME, which ctest runs whole so that shaders compile once.
function(parallax_add_test name)
    cmake_parse_arguments(PARSE_ARGV 1 ARG "" "" "SOURCES;LIBRARIES")
    add_executable(test_${name} ${ARG_SOURCES})
    parallax_target_defaults(test_${name})
    set_target_properties(test_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
    # Assertion macros take three times as long to compile at full optimisation.
    target_compile_options(test_${name} PRIVATE $<$<CONFIG:Release>:-O1>)
    target_link_libraries(test_${name} PRIVATE parallax_test_support ${ARG_LIBRARIES})
    add_test(NAME ${name} COMMAND test_${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endfunction()
add_subdirectory(io)
