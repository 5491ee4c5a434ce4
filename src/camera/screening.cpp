#include "camera/screening.hpp"

namespace parallax::camera {

using gpu::reads;

void apply(gpu::Dispatcher& gpu, const Screen& screen, const gl::TextureRef& disparity,
           const gl::TextureRef& confidence) {
    if (!screen.left_map && !screen.margins && !screen.mask && screen.least_confidence == 0)
        return;
    const glm::vec2 to_second = screen.second == Placement::right   ? glm::vec2(1, 0)
                                : screen.second == Placement::below ? glm::vec2(0, 1)
                                                                    : glm::vec2(0, -1);
    gpu.dispatch({
        .label = "screen",
        .shader = "camera/screen.comp",
        .defines = {{"MAPS", static_cast<bool>(screen.left_map)},
                    {"MARGINS", static_cast<bool>(screen.margins)},
                    {"MASK", static_cast<bool>(screen.mask)},
                    {"CONFIDENCE", static_cast<bool>(confidence)}},
        .resources = {reads("left", screen.left_map ? screen.left_map : screen.left),
                      reads("right", screen.left_map ? screen.right_map : screen.right),
                      reads("margins", screen.margins), reads("mask", screen.mask),
                      gpu::updates("disparity", disparity), gpu::updates("confidence", confidence)},
        .uniforms = {{"size", disparity.size},
                     {"raw_size", screen.raw_size},
                     {"to_second", to_second},
                     {"least_confidence", screen.least_confidence}},
        .extent = disparity.size,
    });
}

void count_guesses(gpu::Dispatcher& gpu, const gl::TextureRef& depth, const gl::TextureRef& confidence,
                   const gl::BufferRef& counts) {
    gpu.dispatch({
        .label = "count guesses",
        .shader = "camera/count_guesses.comp",
        .resources = {reads("depth", depth), reads("confidence", confidence), gpu::writes("Counts", counts)},
        .uniforms = {{"width", depth.size.width}, {"measured_confidence", measured_confidence}},
        .extent = depth.size.height,
        .tile = 1,
    });
}

} // namespace parallax::camera
