// The window's layout, its input and its loop.
#pragma once

#include "viewer/legend.hpp"
#include "viewer/pan_zoom.hpp"
#include "viewer/window.hpp"

namespace parallax::tools {

class Viewer {
public:
    explicit Viewer(ViewerJob job);

    /// Until the user quits.
    void run();

private:
    /// Returns whether there were any.
    bool handle_events(bool wait);
    void handle_key(const SDL_KeyboardEvent& press);
    void handle_mouse(const SDL_Event& event);
    /// Of the pixel under the cursor; empty if there is none.
    std::string readout() const;
    void show_frame();

    Window window_;
    Study study_;
    Legend legend_;
    PanZoom pan_zoom_;
    /// In the view.
    glm::vec2 cursor_{-1, -1};
    bool dragging_ = false;
    bool quit_ = false;
};

} // namespace parallax::tools
