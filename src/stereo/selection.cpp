#include "stereo/stages.hpp"

namespace parallax::stereo {

using gpu::reads;
using gpu::updates;
using gpu::writes;

void clear_keys(gpu::Dispatcher& gpu, const gl::TextureRef& right_keys) {
    gpu.dispatch({
        .label = "clear",
        .shader = "stereo/clear_keys.comp",
        .resources = {writes("right_keys", right_keys)},
        .extent = right_keys.size,
    });
}

void select(gpu::Dispatcher& gpu, const Selection& selection, const Volume& costs, const Area& kept,
            const Matches& matches) {
    gpu.dispatch({
        .label = "selection",
        .shader = costs.is_narrowed() ? gpu::Name("stereo/narrowed_select.comp") : "stereo/select.comp",
        .defines = {{"LAYERS", costs.layers},
                    {"STRIDE", costs.stride},
                    {"MAX_DEPTH", costs.range.count <= 256 ? 256 : max_count},
                    {"RIGHT_KEYS", static_cast<bool>(matches.right_keys)},
                    {"UNIQUENESS", selection.uniqueness > 0},
                    {"MARGINS", static_cast<bool>(matches.margins)}},
        .resources = {reads("Costs", costs.bytes), reads("CostWords", costs.bytes),
                      reads("Shortlists", costs.shortlists), writes("disparities", matches.disparities),
                      writes("margins", matches.margins), updates("right_keys", matches.right_keys)},
        .uniforms = {{"kept_origin", kept.origin - costs.origin},
                     {"kept_size", kept.size},
                     {"uniqueness", selection.uniqueness},
                     {"subpixel", selection.subpixel}},
        .included_uniforms = {costs.uniforms()},
        .extent = kept.size,
    });
}

} // namespace parallax::stereo
