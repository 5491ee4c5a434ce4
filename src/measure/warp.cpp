#include "measure/warp.hpp"

namespace parallax::measure {

void warp(gpu::Dispatcher& gpu, const Layer& layer, const gl::TextureRef& flow, const gl::TextureRef& target,
          const imaging::Input& fallback) {
    using gpu::reads;
    gpu.dispatch({
        .label = "warp",
        .shader = "measure/warp.comp",
        .defines = {{"ALPHA", static_cast<bool>(layer.alpha)}, {"FALLBACK", static_cast<bool>(fallback)}},
        .resources = {reads("picture", layer.picture), reads("alpha", layer.alpha), reads("flow", flow),
                      reads("fallback", fallback), gpu::writes("warped", target)},
        .uniforms = {{"size", target.size},
                     {"grey_picture", layer.picture.encoding == imaging::Input::grey},
                     {"grey_fallback", fallback.encoding == imaging::Input::grey}},
        .extent = target.size,
    });
}

} // namespace parallax::measure
