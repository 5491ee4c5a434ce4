#include "learned/fields.hpp"

#include "core/arithmetic.hpp"

namespace parallax::learned {

using gpu::reads, gpu::samples, gpu::writes;

namespace {

void apply_decision(gpu::Dispatcher& gpu, const Candidates& candidates, const Tensor& decision, int scale,
                    const Verdict& verdict) {
    gpu.dispatch({
        .label = "update",
        .shader = "learned/update.comp",
        .defines = {{"LAST", scale == 1}, {"BELIEF", static_cast<bool>(verdict.belief)}},
        .resources = {reads("flow", candidates.flow), reads("first_rival", candidates.first_rival),
                      samples("second_rival", candidates.second_rival), reads("decision", decision),
                      writes("updated", verdict.flow), writes("belief", verdict.belief)},
        .uniforms = {{"size", verdict.flow.size},
                     {"scale", static_cast<float>(scale)},
                     {"max_motion", verdict.max_motion}},
        .extent = verdict.flow.size,
    });
}

} // namespace

void prepare(gpu::Dispatcher& gpu, const imaging::Input& picture, const TensorView& frame, int first_row) {
    gpu.dispatch({
        .label = "prepare",
        .shader = "learned/prepare.comp",
        .resources = {reads("picture", picture), writes("pictures", frame)},
        .uniforms = {{"size", frame.size},
                     {"first_row", first_row},
                     {"encoding", picture.encoding},
                     {"layer", frame.first_layer}},
        .extent = frame.size,
    });
}

Tensor inspect(gpu::Dispatcher& gpu, const FramePair& pictures, const gl::TextureRef& flow,
               const gl::TextureRef& check, const gl::TextureRef& reference, int reach) {
    Tensor evidence(gpu, flow.size, 8);
    gpu.dispatch({
        .label = "inspect",
        .shader = "learned/inspect.comp",
        .defines = {{"BY_CONFIDENCE", check.format == GL_R32F}},
        .resources = {samples("pictures", pictures.frames), reads("flow", flow), samples("check", check),
                      reads("reference", reference), writes("evidence", evidence)},
        .uniforms = {{"size", flow.size}, {"source_layer", pictures.source}, {"reference_reach", reach}},
        .extent = flow.size,
    });
    return evidence;
}

Flow pool(gpu::Dispatcher& gpu, const gl::TextureRef& flow, const Tensor& doubt, int factor) {
    Flow pooled = gpu.texture(GL_RG32F, ceil_div(flow.size, factor));
    gpu.dispatch({
        .label = "pool",
        .shader = "learned/pool.comp",
        .defines = {{"FACTOR", factor}},
        .resources = {reads("flow", flow), reads("doubt", doubt), writes("pooled", pooled)},
        .uniforms = {{"size", flow.size}},
        .extent = pooled.size,
    });
    return pooled;
}

Flow update(gpu::Dispatcher& gpu, const Candidates& candidates, const Tensor& decision, int scale) {
    Flow updated = gpu.texture(GL_RG32F, candidates.flow.size);
    apply_decision(gpu, candidates, decision, scale, {updated});
    return updated;
}

Flow spread(gpu::Dispatcher& gpu, const gl::TextureRef& flow, const Tensor& affinity) {
    Flow result = gpu.texture(GL_RG32F, flow.size);
    gpu.dispatch({
        .label = "spread",
        .shader = "learned/spread.comp",
        .resources = {reads("flow", flow), reads("affinity", affinity), writes("spread", result)},
        .uniforms = {{"size", flow.size}},
        .extent = flow.size,
    });
    return result;
}

void conclude(gpu::Dispatcher& gpu, const Candidates& candidates, const Tensor& decision,
              const Verdict& verdict) {
    apply_decision(gpu, candidates, decision, 1, verdict);
}

Flow upsample(gpu::Dispatcher& gpu, const gl::TextureRef& flow, const Tensor& votes, int factor, Size size) {
    Flow upsampled = gpu.texture(GL_RG32F, size);
    gpu.dispatch({
        .label = "convex upsampling",
        .shader = "learned/upsample.comp",
        .defines = {{"FACTOR", factor}},
        .resources = {reads("flow", flow), reads("votes", votes), writes("upsampled", upsampled)},
        .uniforms = {{"size", flow.size}},
        .extent = {flow.size, factor * factor / 4},
    });
    return upsampled;
}

} // namespace parallax::learned
