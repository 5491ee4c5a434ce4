#include "camera/warps.hpp"

#include "gpu/host_texture.hpp"

namespace parallax::camera {
namespace {

/// `mirrored` has a 1 for an axis of the source that is read backwards.
gpu::TextureLease transpose(gpu::Dispatcher& gpu, const gl::TextureRef& source, glm::ivec2 mirrored) {
    const Size size{source.size.height, source.size.width};
    gpu::TextureLease target = gpu.texture(source.format, size);
    gpu.dispatch({
        .label = "transpose",
        .shader = "camera/transpose.comp",
        .resources = {gpu::reads("source", source), gpu::writes("target", target)},
        .uniforms = {{"size", size}, {"mirrored", mirrored}},
        .extent = size,
    });
    return target;
}

} // namespace

void remap(gpu::Dispatcher& gpu, const imaging::Input& raw, const gl::TextureRef& map,
           const gl::TextureRef& target) {
    gpu.dispatch({
        .label = "remap",
        .shader = "camera/remap.comp",
        .resources = {gpu::reads("raw", raw), gpu::reads("map", map), gpu::writes("target", target)},
        .uniforms = {{"encoding", raw.encoding},
                     {"raw_size", raw.size},
                     {"size", map.size},
                     {"grey_target", gpu::channel_count(target) == 1}},
        .extent = map.size,
    });
}

gpu::TextureLease lay_down(gpu::Dispatcher& gpu, const gl::TextureRef& upright, Placement second) {
    return transpose(gpu, upright, {0, second == Placement::above});
}

gpu::TextureLease stand_up(gpu::Dispatcher& gpu, const gl::TextureRef& lying, Placement second) {
    return transpose(gpu, lying, {second == Placement::above, 0});
}

gpu::TextureLease remove_drift(gpu::Dispatcher& gpu, const gl::TextureRef& right, const RowDrift& drift) {
    gpu::TextureLease target = gpu.texture(right.format, right.size);
    gpu.dispatch({
        .label = "remove drift",
        .shader = "camera/remove_drift.comp",
        .resources = {gpu::reads("source", right), gpu::writes("target", target)},
        .uniforms = {{"size", right.size},
                     {"offset", static_cast<float>(drift[0])},
                     {"weights", glm::vec4(drift[1], drift[2], drift[3], drift[4])}},
        .extent = right.size,
    });
    return target;
}

} // namespace parallax::camera
