#include "flow/masks.hpp"

namespace parallax::flow {

using gpu::reads, gpu::updates, gpu::writes;

Masks::Masks(gpu::Dispatcher& gpu, const gl::TextureRef& first, const gl::TextureRef& second, int coarsest)
    : pyramid_(gpu, (first ? first : second).size, 0, coarsest), has_second_(second) {
    const gl::TextureRef& either = first ? first : second;
    const auto binarise = [&](const gl::TextureRef& mask) {
        gpu::TextureLease binary = gpu.texture(GL_R8, either.size);
        gpu.dispatch({
            .label = "mask",
            .shader = "flow/binarise.comp",
            .resources = {reads("mask", mask ? mask : either), writes("binary", binary)},
            .uniforms = {{"has_mask", static_cast<bool>(mask)}},
            .extent = either.size,
        });
        return binary;
    };
    pyramid_.build(gpu, {binarise(first)}, {binarise(second)});
}

void Masks::blank(gpu::Dispatcher& gpu, const Results& results) const {
    const auto blank_outside = [&](int layer, const gl::TextureRef& flow, const gl::TextureRef& confidence,
                                   const gl::TextureRef& opposite) {
        gpu.dispatch({
            .label = "blank",
            .shader = "flow/blank.comp",
            .defines = {{"CONFIDENCE", static_cast<bool>(confidence)},
                        {"CARRIED", static_cast<bool>(opposite)}},
            .resources = {reads("masks", pyramid_[0]), reads("opposite", opposite), updates("flow", flow),
                          writes("confidence", confidence)},
            .uniforms = {{"layer", layer}, {"size", flow.size}},
            .extent = flow.size,
        });
    };
    if (results.backward)
        blank_outside(has_second_ ? 1 : 0, results.backward, {},
                      has_second_ ? gl::TextureRef() : results.flow);
    blank_outside(0, results.flow, results.confidence, {});
}

} // namespace parallax::flow
