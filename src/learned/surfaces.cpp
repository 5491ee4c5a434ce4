#include "learned/surfaces.hpp"

namespace parallax::learned {

using gpu::reads, gpu::samples, gpu::writes;

Band take_band(gpu::Dispatcher& gpu, const gl::TextureRef& disparity, const gl::TextureRef& confidence,
               Rows rows) {
    const Size size{disparity.size.width, rows.count};
    Band band{gpu.texture(GL_RG32F, size), gpu.texture(GL_R32F, size), rows.first};
    gpu.dispatch({
        .label = "take band",
        .shader = "learned/take_band.comp",
        .resources = {reads("disparity", disparity), reads("confidence", confidence),
                      writes("band_flow", band.flow), writes("band_confidence", band.confidence)},
        .uniforms = {{"size", size}, {"first_row", rows.first}},
        .extent = size,
    });
    return band;
}

Tensor compare_surfaces(gpu::Dispatcher& gpu, const TensorView& pictures, const gl::TextureRef& draft,
                        const Band& classical) {
    Tensor comparison(gpu, draft.size, 16);
    gpu.dispatch({
        .label = "compare surfaces",
        .shader = "learned/compare_surfaces.comp",
        .resources = {samples("pictures", pictures), reads("draft", draft),
                      reads("classical", classical.flow), reads("classical_confidence", classical.confidence),
                      writes("comparison", comparison)},
        .uniforms = {{"size", draft.size}},
        .extent = draft.size,
    });
    return comparison;
}

void choose_surfaces(gpu::Dispatcher& gpu, const gl::TextureRef& draft, const Band& classical,
                     const Tensor& choice, const StereoVerdict& verdict) {
    gpu.dispatch({
        .label = "choose surfaces",
        .shader = "learned/choose_surfaces.comp",
        .defines = {{"CONFIDENCE", static_cast<bool>(verdict.confidence)},
                    {"HOLES", static_cast<bool>(verdict.holes)}},
        .resources = {reads("draft", draft), reads("classical", classical.flow),
                      reads("classical_confidence", classical.confidence), reads("choice", choice),
                      reads("holes", verdict.holes), writes("disparity", verdict.disparity),
                      writes("confidence", verdict.confidence)},
        .uniforms = {{"size", draft.size},
                     {"band_row", classical.first_row},
                     {"rows", glm::ivec2(verdict.rows.first, verdict.rows.count)},
                     {"limits", verdict.limits},
                     {"subpixel", verdict.subpixel}},
        .extent = Size{draft.size.width, verdict.rows.count},
    });
}

} // namespace parallax::learned
