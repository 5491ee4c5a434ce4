// The viewer's window, with an OpenGL 4.5 context and Dear ImGui.
#pragma once

#include <SDL.h>

#include <memory>
#include <string>

namespace parallax::tools {

class Window {
public:
    /// Throws if there is no display, or no OpenGL 4.5 on it.
    explicit Window(const std::string& title);
    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;
    ~Window();

    /// Shows the event to Dear ImGui.
    static void forward(const SDL_Event& event);
    /// Clears the window, which widgets and drawing then fill.
    static void begin_frame();
    /// Puts the widgets on top, and shows it all.
    void end_frame();

private:
    struct Video {
        Video();
        ~Video() { SDL_Quit(); }
    };

    Video video_;
    std::unique_ptr<SDL_Window, decltype(&SDL_DestroyWindow)> window_;
    std::unique_ptr<void, decltype(&SDL_GL_DeleteContext)> context_;
};

} // namespace parallax::tools
