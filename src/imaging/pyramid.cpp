#include "imaging/pyramid.hpp"

#include "core/arithmetic.hpp"

#include <algorithm>

namespace parallax::imaging {
namespace {

/// Such a picture needs neither decoding nor a guard against NaN, which would take most of the pass's time.
bool is_plain(const Input& picture) {
    return picture.format == GL_R8 || picture.format == GL_RGB8 || picture.format == GL_RGBA8;
}

} // namespace

// A second pass starts from the first one's last level, which is therefore always kept.
Pyramid::Pyramid(gpu::Dispatcher& gpu, Size size, int finest, int coarsest)
    : finest_(std::min(finest, halvings_per_pass)), coarsest_(coarsest) {
    for (int level = finest_; level <= coarsest; ++level)
        levels_.at(level) = gpu.texture(GL_R32F, ceil_div(size, 1 << level), 2);
}

void Pyramid::build(gpu::Dispatcher& gpu, const Input& first, const Input& second) const {
    if (is_plain(first) == is_plain(second))
        return build_layers(gpu, first, second, 0, 2);
    // The two kernels may round differently, and a frame's pyramid must not depend on the other frame.
    build_layer(gpu, first, 0);
    build_layer(gpu, second, 1);
}

void Pyramid::build_layer(gpu::Dispatcher& gpu, const Input& picture, int layer) const {
    build_layers(gpu, picture, picture, layer, 1);
}

void Pyramid::build_layers(gpu::Dispatcher& gpu, const Input& first, const Input& second, int first_layer,
                           int layers) const {
    using gpu::reads, gpu::writes;
    for (int base = 0; base == 0 || base < coarsest_; base += halvings_per_pass) {
        const gpu::TextureLease* level = &levels_.at(base);
        const Size size = ceil_div(first.size, 1 << base);
        gpu.dispatch({
            .label = "pyramids",
            .shader = "imaging/pyramid.comp",
            .defines = {{"FROM_PICTURES", base == 0},
                        {"PLAIN", base == 0 && is_plain(first)},
                        {"FIRST_STORED", base == 0 ? finest_ : 1},
                        {"LEVELS", std::min(coarsest_ - base, halvings_per_pass) + 1}},
            .resources = {reads("picture0", first), reads("picture1", second), reads("base", level[0]),
                          writes("level0", level[0]), writes("level1", level[1]), writes("level2", level[2]),
                          writes("level3", level[3]), writes("level4", level[4]), writes("level5", level[5]),
                          writes("level6", level[6])},
            .uniforms = {{"encoding0", first.encoding},
                         {"encoding1", second.encoding},
                         {"size", size},
                         {"first_layer", first_layer}},
            .extent = {size, layers},
            .tile = {64, 64},
        });
    }
}

} // namespace parallax::imaging
