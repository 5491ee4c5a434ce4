#include "viewer/viewer.hpp"

#include "viewer/panel.hpp"

#include <glm/vector_relational.hpp>
#include <imgui.h>

#include <iostream>

namespace parallax::tools {
namespace {

constexpr float panel_width = 400;
constexpr float strip_height = 200;
constexpr float legend_width = 220;
constexpr float readout_width = 240;

/// Dear ImGui lays out from what it saw a frame ago, so it needs a few to come to rest.
constexpr int frames_to_settle = 3;

bool lies_within(glm::vec2 position, glm::vec2 size) {
    return glm::all(glm::greaterThanEqual(position, glm::vec2(0))) && glm::all(glm::lessThan(position, size));
}

template <class Fill>
void pane(const char* name, ImVec2 corner, ImVec2 size, Fill fill) {
    ImGui::SetNextWindowPos(corner);
    ImGui::SetNextWindowSize(size);
    if (ImGui::Begin(name, nullptr,
                     ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove))
        fill();
    ImGui::End();
}

} // namespace

Viewer::Viewer(ViewerJob job) : window_("parallax-view"), study_(std::move(job)), legend_(study_.device()) {}

void Viewer::run() {
    for (int frames_left = frames_to_settle; !quit_; --frames_left) {
        show_frame();
        const bool had_events = handle_events(frames_left <= 0);
        if (study_.update() || had_events)
            frames_left = frames_to_settle;
    }
}

bool Viewer::handle_events(bool wait) {
    if (wait)
        SDL_WaitEvent(nullptr);
    bool any = false;
    for (SDL_Event event; SDL_PollEvent(&event);) {
        any = true;
        Window::forward(event);
        quit_ |= event.type == SDL_QUIT;
        if (event.type == SDL_KEYDOWN && !ImGui::GetIO().WantTextInput)
            handle_key(event.key);
        else
            handle_mouse(event);
        // A press gets a frame of its own, so that however slow frames are, the next acts on its outcome.
        if (event.type == SDL_KEYDOWN || event.type == SDL_MOUSEBUTTONDOWN || event.type == SDL_MOUSEBUTTONUP)
            break;
    }
    return any;
}

void Viewer::handle_key(const SDL_KeyboardEvent& press) {
    const SDL_Keycode key = press.keysym.sym;
    if (press.repeat != 0 && key != SDLK_LEFT && key != SDLK_RIGHT)
        return;
    if (key >= SDLK_1 && key <= SDLK_7 && study_.offers(static_cast<Layer>(key - SDLK_1)))
        study_.layer = static_cast<Layer>(key - SDLK_1);
    switch (key) {
    case SDLK_a:
        study_.arrows = !study_.arrows;
        break;
    case SDLK_SPACE:
        study_.playing = !study_.playing && study_.pair_count() > 1;
        break;
    case SDLK_LEFT:
    case SDLK_RIGHT:
        return study_.go_to_pair(study_.pair_index() + (key == SDLK_LEFT ? -1 : 1));
    case SDLK_p:
        return study_.cycle("preset");
    case SDLK_m:
        return study_.cycle("method");
    case SDLK_f:
        return pan_zoom_.fit();
    case SDLK_0:
        return pan_zoom_.set_zoom(1, pan_zoom_.view() / 2.0F);
    case SDLK_s:
        return study_.save();
    case SDLK_o:
        return study_.save_options();
    case SDLK_c:
        return copy_command(study_);
    case SDLK_q:
        quit_ = true;
        break;
    default:
        break;
    }
}

void Viewer::handle_mouse(const SDL_Event& event) {
    if (event.type == SDL_MOUSEMOTION) {
        const glm::vec2 position = glm::vec2(event.motion.x - panel_width, event.motion.y) + 0.5F;
        if (dragging_)
            pan_zoom_.pan(position - cursor_);
        cursor_ = position;
    }
    dragging_ &= event.type != SDL_MOUSEBUTTONUP;
    if (!lies_within(cursor_, pan_zoom_.view()))
        return;
    if (event.type == SDL_MOUSEWHEEL)
        pan_zoom_.set_zoom(pan_zoom_.zoom() * std::exp2(static_cast<float>(event.wheel.y) / 2), cursor_);
    else if (event.type == SDL_MOUSEBUTTONDOWN && event.button.button == SDL_BUTTON_RIGHT)
        std::cout << readout() << std::flush;
    else if (event.type == SDL_MOUSEBUTTONDOWN)
        dragging_ = true;
}

std::string Viewer::readout() const {
    const glm::vec2 position = pan_zoom_.to_image(cursor_);
    const Size size = study_.result().first.size();
    if (!lies_within(cursor_, pan_zoom_.view()) || !lies_within(position, {size.width, size.height}))
        return "";
    return study_.result().describe(static_cast<int>(position.x), static_cast<int>(position.y));
}

void Viewer::show_frame() {
    Window::begin_frame();
    const ImGuiIO& display = ImGui::GetIO();
    const glm::vec2 view =
        glm::max(glm::vec2(display.DisplaySize.x - panel_width, display.DisplaySize.y - strip_height), 1.0F);
    pan_zoom_.frame(study_.result().first.size(), view);

    pane("settings", {0, 0}, {panel_width, view.y}, [&] { show_settings(study_); });
    pane("outcome", {0, view.y}, {panel_width, strip_height}, [&] { show_outcome(study_); });
    pane("legend", {panel_width, view.y}, {legend_width, strip_height}, [&] { legend_.show(study_); });
    pane("readout", {panel_width + legend_width, view.y}, {readout_width, strip_height},
         [&] { ImGui::Text("zoom       %.0f %%\n%s", 100 * pan_zoom_.zoom(), readout().c_str()); });
    const float used = legend_width + readout_width;
    pane("timing", {panel_width + used, view.y}, {view.x - used, strip_height}, [&] { show_timing(study_); });

    const auto pixels = [&](float units) {
        return std::max(static_cast<int>(std::lround(units * display.DisplayFramebufferScale.x)), 1);
    };
    study_.draw({.x = pixels(panel_width),
                 .y = pixels(strip_height),
                 .size = {pixels(view.x), pixels(view.y)},
                 .top_down = true,
                 .region = pan_zoom_.region()});
    window_.end_frame();
}

} // namespace parallax::tools
