find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

add_executable(parallax_cli
    arguments.cpp
    bench.cpp
    convert_command.cpp
    eval_command.cpp
    files.cpp
    flow_command.cpp
    info_command.cpp
    main.cpp
    parser.cpp
    refine_command.cpp
    report.cpp
    session.cpp
    stereo_command.cpp
    stereo_options.cpp)
parallax_target_defaults(parallax_cli)
set_target_properties(parallax_cli PROPERTIES OUTPUT_NAME parallax)
target_link_libraries(parallax_cli PRIVATE
    parallax_tools_common parallax::headless parallax::io CLI11::CLI11 nlohmann_json::nlohmann_json)
# Optimising these header-only libraries takes long and gains nothing.
set_source_files_properties(parser.cpp report.cpp PROPERTIES COMPILE_OPTIONS -O0)
