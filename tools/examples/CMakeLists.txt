add_executable(example_disparity disparity.cpp)
parallax_target_defaults(example_disparity)
target_link_libraries(example_disparity PRIVATE parallax::headless parallax::io)

if(sdl2_FOUND)
    add_executable(example_live_flow live_flow.cpp)
    parallax_target_defaults(example_live_flow)
    target_link_libraries(example_live_flow PRIVATE parallax::parallax PkgConfig::sdl2 PkgConfig::epoxy)
endif()
