# The reference of options, the man page and the shells' completions, from the command line's own tables.
add_executable(parallax_reference completion.cpp main.cpp pages.cpp)
parallax_target_defaults(parallax_reference)
set_target_properties(parallax_reference PROPERTIES OUTPUT_NAME parallax-reference)
target_link_libraries(parallax_reference PRIVATE parallax_commands)

set(files reference.md parallax.1 parallax.bash parallax.zsh parallax.fish)
add_custom_command(OUTPUT ${files} COMMAND parallax_reference DEPENDS parallax_reference
    COMMENT "Writing the reference, the man page and the completions")
add_custom_target(parallax_reference_files ALL DEPENDS ${files})

add_custom_target(renew_reference COMMAND ${CMAKE_COMMAND} -E copy reference.md ${PROJECT_SOURCE_DIR}/docs)
add_dependencies(renew_reference parallax_reference_files)
