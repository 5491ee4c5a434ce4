#include "viewer/window.hpp"

#include "common/text.hpp"

#include <epoxy/gl.h>
#include <imgui.h>

#include <backends/imgui_impl_opengl3.h>
#if __has_include(<backends/imgui_impl_sdl2.h>)
#include <backends/imgui_impl_sdl2.h>
#else
#include <backends/imgui_impl_sdl.h>
#endif

namespace parallax::tools {

Window::Video::Video() {
    if (SDL_Init(SDL_INIT_VIDEO) != 0)
        refuse("cannot open a display: ", SDL_GetError());
    // Without a display SDL falls back to a window that nobody can see or close.
    if (SDL_GetCurrentVideoDriver() == std::string_view("offscreen"))
        refuse("there is no display; the parallax command works without one");
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 4);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 5);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    for (const SDL_GLattr channel : {SDL_GL_RED_SIZE, SDL_GL_GREEN_SIZE, SDL_GL_BLUE_SIZE})
        SDL_GL_SetAttribute(channel, 8);
}

Window::Window(const std::string& title)
    : window_(SDL_CreateWindow(title.c_str(), SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, 1360, 800,
                               SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI),
              SDL_DestroyWindow),
      context_(window_ ? SDL_GL_CreateContext(window_.get()) : nullptr, SDL_GL_DeleteContext) {
    if (!context_)
        refuse("cannot open a window with OpenGL 4.5: ", SDL_GetError());
    SDL_SetWindowMinimumSize(window_.get(), 900, 480);
    SDL_GL_SetSwapInterval(1);
    ImGui::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    ImGui_ImplSDL2_InitForOpenGL(window_.get(), context_.get());
    ImGui_ImplOpenGL3_Init("#version 450 core");
}

Window::~Window() {
    ImGui_ImplOpenGL3_Shutdown();
    ImGui_ImplSDL2_Shutdown();
    ImGui::DestroyContext();
}

void Window::forward(const SDL_Event& event) {
    ImGui_ImplSDL2_ProcessEvent(&event);
}

void Window::begin_frame() {
    ImGui_ImplOpenGL3_NewFrame();
    ImGui_ImplSDL2_NewFrame();
    ImGui::NewFrame();
    glClearColor(0.2F, 0.2F, 0.2F, 1);
    glClear(GL_COLOR_BUFFER_BIT);
}

void Window::end_frame() {
    ImGui::Render();
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
    SDL_GL_SwapWindow(window_.get());
}

} // namespace parallax::tools
