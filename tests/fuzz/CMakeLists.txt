# docs/formats.md says how to run it.
option(PARALLAX_BUILD_FUZZER "Link the fuzz target with libFuzzer, which needs Clang" OFF)

# Always compiled, so that it cannot go stale.
add_library(parallax_fuzz_target OBJECT parsers.cpp)
parallax_target_defaults(parallax_fuzz_target)
target_include_directories(parallax_fuzz_target PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(parallax_fuzz_target PUBLIC parallax::io)
if(PARALLAX_BUILD_FUZZER)
    add_executable(fuzz_parsers)
    target_link_libraries(fuzz_parsers PRIVATE parallax_fuzz_target)
    target_link_options(fuzz_parsers PRIVATE -fsanitize=fuzzer)
endif()
