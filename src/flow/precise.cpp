#include "flow/precise.hpp"

#include "core/arithmetic.hpp"
#include "flow/cells.hpp"

#include <algorithm>
#include <cmath>

namespace parallax::flow {
namespace {

using gpu::reads, gpu::writes, gpu::TextureLease;

constexpr PreciseTuning tuning;

/// As in flow/window.glsl, but from a width in pixels.
int window_radius(float sigma) {
    return static_cast<int>(std::ceil(2.5F * sigma / cell_side - 0.01F));
}

/// The cells that a workgroup of flow/precise/row.glsl stores.
gpu::Extent row_tile(float sigma) {
    constexpr int row_length = 256;
    return row_length - 2 * window_radius(sigma);
}

TextureLease to_cells(gpu::Dispatcher& gpu, const gl::TextureRef& flow) {
    TextureLease cells = gpu.texture(GL_RG32F, ceil_div(flow.size, cell_side));
    gpu.dispatch({
        .label = "to cells",
        .shader = "flow/precise/to_cells.comp",
        .resources = {reads("flow", flow), writes("cells", cells)},
        .uniforms = {{"size", flow.size}},
        .extent = cells.size,
    });
    return cells;
}

/// Each cell's normal equations, as in flow/precise/system.glsl.
struct Equations {
    TextureLease tensors, pulls;
};

/// What one window would change, and the evidence for that, which is averaged along the rows only.
struct Proposal {
    TextureLease changes, row_evidence;
    float evidence_sigma = 0;
    float significance = 0;
};

/// One Gauss-Newton iteration, from the flow in `cells`.
class Iteration {
public:
    Iteration(gpu::Dispatcher& gpu, const gl::TextureRef& cells)
        : gpu_(gpu), cells_(cells), grid_(cells.size) {}

    /// Both pictures are resampled.
    TextureLease run(const gl::TextureRef& first, const gl::TextureRef& second) {
        fit_ = fit_trend(gpu_, measure_noise(linearise(first, second)), tuning.trend_sigma);
        Proposal proposal;
        for (const float sigma : tuning.sigmas)
            proposal = propose(accept(proposal, sigma), sigma);
        accept(proposal, cell_side);
        return std::move(fit_);
    }

private:
    TextureLease field(GLenum format) const { return gpu_.texture(format, grid_); }

    Equations linearise(const gl::TextureRef& first, const gl::TextureRef& second) const {
        const TextureLease sums = field(GL_RGBA32F);
        const TextureLease products = field(GL_RGBA32F);
        gpu_.dispatch({
            .label = "exposure",
            .shader = "flow/precise/exposure.comp",
            .resources = {reads("first", first), reads("second", second), writes("sums", sums),
                          writes("products", products)},
            .uniforms = {{"size", first.size},
                         {"grid", grid_},
                         {"row_sigma", tuning.exposure_sigma / cell_side}},
            .extent = grid_,
            .tile = row_tile(tuning.exposure_sigma),
        });
        Equations equations{field(GL_RGBA32F), field(GL_RG32F)};
        gpu_.dispatch({
            .label = "linearise",
            .shader = "flow/precise/linearise.comp",
            .resources = {reads("first", first), reads("second", second), reads("cells", cells_),
                          reads("sums", sums), reads("products", products),
                          writes("tensors", equations.tensors), writes("pulls", equations.pulls)},
            .uniforms = {{"size", first.size},
                         {"grid", grid_},
                         {"exposure_sigma", tuning.exposure_sigma / cell_side},
                         {"least_variance", tuning.least_variance},
                         {"outlier_deviations", tuning.outlier_deviations}},
            .extent = grid_,
        });
        return equations;
    }

    /// Completes the equations, and returns the cells with their weights.
    TextureLease measure_noise(const Equations& bare) {
        equations_ = {field(GL_RGBA32F), field(GL_RGBA32F)};
        TextureLease weighted = field(GL_RGBA32F);
        gpu_.dispatch({
            .label = "noise",
            .shader = "flow/precise/noise.comp",
            .resources = {reads("tensors", bare.tensors), reads("pulls", bare.pulls), reads("cells", cells_),
                          writes("damped_tensors", equations_.tensors),
                          writes("noisy_pulls", equations_.pulls), writes("weighted_cells", weighted)},
            .uniforms = {{"grid", grid_}, {"damping", tuning.damping}},
            .extent = grid_,
        });
        return weighted;
    }

    /// Updates the fit. Returns the equations for what remains, averaged along the next window's rows.
    Equations accept(const Proposal& proposal, float next_sigma) {
        TextureLease next_fit = field(GL_RG32F);
        Equations rows{field(GL_RGBA32F), field(GL_RGBA32F)};
        gpu_.dispatch({
            .label = "accept",
            .shader = "flow/precise/accept.comp",
            .defines = {{"HAS_CHANGES", static_cast<bool>(proposal.changes)}},
            .resources = {reads("cells", cells_), reads("tensors", equations_.tensors),
                          reads("pulls", equations_.pulls), reads("fit", fit_),
                          reads("changes", proposal.changes), reads("row_evidence", proposal.row_evidence),
                          writes("next_fit", next_fit), writes("row_tensors", rows.tensors),
                          writes("row_pulls", rows.pulls)},
            .uniforms = {{"grid", grid_},
                         {"row_sigma", next_sigma / cell_side},
                         {"evidence_sigma", proposal.evidence_sigma / cell_side},
                         {"significance", proposal.significance}},
            .extent = grid_,
            .tile = row_tile(next_sigma),
        });
        fit_ = std::move(next_fit);
        return rows;
    }

    Proposal propose(const Equations& rows, float sigma) const {
        Proposal proposal{field(GL_RG32F), field(GL_RG32F), cell_side};
        if (sigma != tuning.sigmas.front()) {
            proposal.evidence_sigma = std::max(2 * sigma, tuning.least_evidence_sigma);
            proposal.significance = tuning.significance;
        }
        gpu_.dispatch({
            .label = "propose",
            .shader = "flow/precise/propose.comp",
            .resources = {reads("row_tensors", rows.tensors), reads("row_pulls", rows.pulls),
                          writes("changes", proposal.changes), writes("row_evidence", proposal.row_evidence)},
            .uniforms = {{"grid", grid_},
                         {"sigma", sigma / cell_side},
                         {"row_sigma", proposal.evidence_sigma / cell_side}},
            .extent = grid_,
            .tile = row_tile(proposal.evidence_sigma),
        });
        return proposal;
    }

    gpu::Dispatcher& gpu_;
    gl::TextureRef cells_;
    Size grid_;
    Equations equations_;
    TextureLease fit_;
};

} // namespace

TextureLease soften(gpu::Dispatcher& gpu, const Luma& luma, float side_weight) {
    TextureLease softened = gpu.texture(GL_R32F, luma.images.size);
    gpu.dispatch({
        .label = "soften",
        .shader = "flow/precise/soften.comp",
        .defines = {{"MASKED", static_cast<bool>(luma.masks)}},
        .resources = {reads("images", luma.images), reads("masks", luma.masks), writes("softened", softened)},
        .uniforms = {{"layer", luma.layer}, {"size", softened.size}, {"side_weight", side_weight}},
        .extent = softened.size,
    });
    return softened;
}

TextureLease resample(gpu::Dispatcher& gpu, const gl::TextureRef& picture, const gl::TextureRef& cells) {
    TextureLease resampled = gpu.texture(GL_R32F, picture.size);
    gpu.dispatch({
        .label = "resample",
        .shader = "flow/precise/resample.comp",
        .defines = {{"MOVED", static_cast<bool>(cells)}},
        .resources = {reads("picture", picture), reads("cells", cells), writes("resampled", resampled)},
        .uniforms = {{"size", picture.size}},
        .extent = picture.size,
    });
    return resampled;
}

void make_precise(gpu::Dispatcher& gpu, const Luma& first, const Luma& second, const gl::TextureRef& flow) {
    const auto timed = gpu.scope({"precise"});
    const TextureLease source = soften(gpu, first, tuning.softening);
    const TextureLease target = soften(gpu, second, tuning.softening);
    const TextureLease at_rest = resample(gpu, source, {});
    TextureLease cells = to_cells(gpu, flow);
    for (int iteration = 0; iteration < tuning.iterations; ++iteration)
        cells = Iteration(gpu, cells).run(at_rest, resample(gpu, target, cells));
    gpu.dispatch({
        .label = "finish",
        .shader = "flow/precise/finish.comp",
        .resources = {reads("cells", cells), gpu::samples("first", source), gpu::samples("second", target),
                      gpu::updates("flow", flow)},
        .uniforms = {{"size", flow.size}},
        .extent = flow.size,
    });
}

} // namespace parallax::flow
