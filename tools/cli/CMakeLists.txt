find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)

# Parsing, flags and files, which the viewer shares.
add_library(parallax_command_line STATIC arguments.cpp cameras.cpp files.cpp parser.cpp report.cpp tuning.cpp)
parallax_target_defaults(parallax_command_line)
target_link_libraries(parallax_command_line
    PUBLIC parallax_tools_common parallax_os_program parallax::io
    PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)

# The commands, which the reference is written from too.
add_library(parallax_commands STATIC
    bench_command.cpp
    check_scene.cpp
    checks.cpp
    clip_input.cpp
    clip_output.cpp
    clip_plan.cpp
    clip_run.cpp
    commands.cpp
    convert_command.cpp
    each.cpp
    eval_command.cpp
    flow_command.cpp
    folders.cpp
    info_command.cpp
    interpolate_command.cpp
    job.cpp
    mask_file.cpp
    points_file.cpp
    progress.cpp
    provenance.cpp
    rectify_command.cpp
    refine_command.cpp
    stereo_command.cpp
    track_command.cpp
    warp_command.cpp)
parallax_target_defaults(parallax_commands)
target_link_libraries(parallax_commands
    PUBLIC parallax_command_line parallax::headless Threads::Threads
    PRIVATE glm::glm)
parallax_precompile(parallax_commands)

add_executable(parallax_cli main.cpp)
parallax_target_defaults(parallax_cli)
set_target_properties(parallax_cli PROPERTIES OUTPUT_NAME parallax)
target_link_libraries(parallax_cli PRIVATE parallax_commands)
# Optimising these header-only libraries takes long and gains nothing.
set_source_files_properties(parser.cpp report.cpp PROPERTIES COMPILE_OPTIONS ${parallax_unoptimised})
