pkg_check_modules(imgui QUIET IMPORTED_TARGET imgui)
if(NOT sdl2_FOUND OR NOT imgui_FOUND)
    message(STATUS "parallax-view is left out: it needs SDL2 and Dear ImGui (libsdl2-dev, libimgui-dev)")
    return()
endif()

add_executable(parallax_view
    legend.cpp main.cpp pairs.cpp panel.cpp result.cpp study.cpp tuning.cpp
    viewer.cpp window.cpp)
parallax_target_defaults(parallax_view)
set_target_properties(parallax_view PROPERTIES OUTPUT_NAME parallax-view)
target_link_libraries(parallax_view PRIVATE
    parallax_command_line PkgConfig::imgui PkgConfig::sdl2 PkgConfig::epoxy glm::glm ${CMAKE_DL_LIBS})
