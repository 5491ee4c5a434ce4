#include "learned/correlation.hpp"

namespace parallax::learned {

using gpu::reads, gpu::samples, gpu::writes;

Tensor normalise(gpu::Dispatcher& gpu, Tensor descriptors) {
    gpu.dispatch({
        .label = "normalise",
        .shader = "learned/normalise.comp",
        .resources = {gpu::updates("descriptors", descriptors)},
        .extent = {descriptors.size, descriptors.frames},
    });
    return descriptors;
}

Flow search(gpu::Dispatcher& gpu, const FramePair& descriptors, const gl::TextureRef& flow,
            glm::ivec2 reach) {
    Flow found = gpu.texture(GL_RG32F, flow.size);
    gpu.dispatch({
        .label = "search",
        .shader = "learned/search.comp",
        .resources = {reads("descriptors", descriptors.frames), reads("flow", flow), writes("found", found)},
        .uniforms = {{"size", flow.size}, {"source_frame", descriptors.source}, {"reach", reach}},
        .extent = flow.size,
    });
    return found;
}

Tensor observe(gpu::Dispatcher& gpu, const FramePair& descriptors, const Candidates& candidates) {
    Tensor observation(gpu, candidates.flow.size, 96);
    gpu.dispatch({
        .label = "correlation look-up",
        .shader = "learned/observe.comp",
        .resources = {samples("descriptors", descriptors.frames), reads("flow", candidates.flow),
                      reads("first_rival", candidates.first_rival),
                      reads("second_rival", candidates.second_rival), writes("observation", observation)},
        .uniforms = {{"size", observation.size}, {"source_frame", descriptors.source}},
        .extent = {observation.size, observation.slices},
    });
    return observation;
}

} // namespace parallax::learned
