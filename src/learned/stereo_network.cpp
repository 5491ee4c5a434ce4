// tools/training/network.py has the same routine, step for step.
#include "learned/stereo_network.hpp"

#include "core/arithmetic.hpp"
#include "learned/trunk.hpp"

namespace parallax::learned {
namespace {

constexpr std::array<Level, 3> levels{{{{15, 0}, 2}, {{15, 0}, 1}, {{15, 0}, 1}}};

} // namespace

void refine(gpu::Dispatcher& gpu, const Weights& weights, const StereoTask& task, Rows seen,
            const StereoVerdict& verdict) {
    const Tensor frames(gpu, {task.left.size.width, seen.count}, 4, 2);
    prepare(gpu, task.left, frames.frame(0), seen.first);
    prepare(gpu, task.right, frames.frame(1), seen.first);
    const FramePair pictures{frames};
    const Band classical = take_band(gpu, task.disparity, task.confidence, seen);

    // The draft is a flow, so it can follow rows that do not quite line up.
    Trunk trunk(gpu, weights, levels, frames);
    const Draft draft = trunk.draft(
        0, classical.flow, inspect(gpu, pictures, classical.flow, classical.confidence, classical.flow, 2));

    // Disparity is judged to the pixel at edges, so each pixel chooses among the surfaces that meet there.
    const auto timed = gpu.scope({"edges"});
    Tensor state = trunk.apply("edge.see", {{frames.frame(0)}});
    state = trunk.add("edge.compare", {compare_surfaces(gpu, frames, draft.flow, classical)},
                      Activation::none, std::move(state));
    choose_surfaces(gpu, draft.flow, classical, trunk.decide("edge", 2, 0, draft, std::move(state)), verdict);
}

std::size_t stereo_scratch_bytes(Size band) {
    // For each pixel of the coarsest level. A test holds this to what the pool is asked for.
    constexpr std::size_t bytes_per_block = 62'560;
    return ceil_div(band, 16).area() * bytes_per_block;
}

} // namespace parallax::learned
