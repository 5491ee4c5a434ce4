#include "flow/estimate.hpp"

#include "flow/dense.hpp"
#include "flow/patches.hpp"

#include <algorithm>
#include <cmath>

namespace parallax::flow {
namespace {

// The smallest level still worth matching: a few patches, and more than a sliver.
constexpr std::size_t least_area = 196;
constexpr int least_side = 4;
// The motion, in a level's own pixels, that it reliably finds from rest.
constexpr float capture_range = 2;

gpu::TextureLease match_patches(gpu::Dispatcher& gpu, const Level& level, const FlowOptions& options,
                                const Tuning& tuning, const gl::TextureRef& guess, bool last) {
    const bool checked = level.number >= options.finest_checked_level;
    gpu::TextureLease patches =
        search_motion(gpu, level, tuning, last ? tuning.last_it : options.search_iterations, guess);
    const int rounds = last ? tuning.last_rounds
                            : options.propagation_rounds + (level.number >= tuning.hi ? tuning.hi_rounds : 0);
    for (int cycle = 0; cycle < (checked ? tuning.cycles : 1); ++cycle) {
        for (int round = 0; round < rounds; ++round)
            patches = propagate(
                gpu, level, tuning,
                {.jump = int(tuning.jump * std::pow(tuning.jumpk, rounds - 1 - round)),
                 .iterations = (int)tuning.pit,
                 .random_trials = int(last ? tuning.last_randoms : tuning.randoms),
                 .seed = unsigned(((level.number * 8 + cycle) * 16 + round) * 64 + tuning.seed * 100000),
                 .rev = checked && tuning.rev > 0},
                patches);
        if (checked)
            patches = repair(gpu, level, tuning, patches);
    }
    return patches;
}

/// The last pass writes `result` itself, so no copy is needed.
void make_dense(gpu::Dispatcher& gpu, const Matches& matches, const FlowOptions& options,
                const Tuning& tuning, const gl::TextureRef& result) {
    const int iterations_per_warp = tuning.per_warp;
    int left = options.refinement_iterations;
    const Size size = matches.level.size();
    gpu::TextureLease base = left > 0 ? gpu.texture(GL_RG32F, size) : gpu::TextureLease();
    densify(gpu, matches, tuning, base ? base : result);
    if (left == 0)
        return;
    const auto timed = gpu.scope({"variational refinement"});
    for (; left > iterations_per_warp; left -= iterations_per_warp) {
        gpu::TextureLease refined = gpu.texture(GL_RG32F, size);
        refine(gpu, matches, options, tuning, iterations_per_warp, base, refined);
        base = std::move(refined);
    }
    refine(gpu, matches, options, tuning, left, base, result);
}

void make_full_size(gpu::Dispatcher& gpu, const Matches& matches, const FlowOptions& options,
                    const Tuning& tuning, const gl::TextureRef& result) {
    if (matches.level.number == 0)
        return make_dense(gpu, matches, options, tuning, result);
    const gpu::TextureLease coarse = gpu.texture(GL_RG32F, matches.level.size());
    make_dense(gpu, matches, options, tuning, coarse);
    upsample(gpu, matches.level, coarse, result);
}

void write_results(gpu::Dispatcher& gpu, const Level& level, const gl::TextureRef& patches,
                   const FlowOptions& options, const Tuning& tuning, const Results& results) {
    make_full_size(gpu, {level, patches, forward}, options, tuning, results.flow);
    if (!results.backward && !results.confidence)
        return;
    const gpu::TextureLease scratch =
        results.backward ? gpu::TextureLease() : gpu.texture(GL_RG32F, results.flow.size);
    const gl::TextureRef& backward_flow = scratch ? scratch : results.backward;
    {
        const auto timed = gpu.scope({"backward"});
        make_full_size(gpu, {level, patches, backward}, options, tuning, backward_flow);
    }
    if (results.confidence)
        rate_confidence(gpu, {level, patches, forward}, tuning.confidence, results.flow, backward_flow,
                        results.confidence);
}

} // namespace

LevelRange choose_levels(Size size, const FlowOptions& options) {
    if (options.coarsest_level >= 0)
        return {options.finest_level, options.coarsest_level};
    int coarsest = 0;
    for (Size next = ceil_div(size, 2);
         next.area() >= least_area && std::min(next.width, next.height) >= least_side;
         next = ceil_div(next, 2))
        ++coarsest;
    const int finest = std::min(options.finest_level, coarsest);
    if (options.max_motion > 0)
        coarsest = std::clamp(static_cast<int>(std::ceil(std::log2(options.max_motion / capture_range))),
                              finest, coarsest);
    return {finest, coarsest};
}

gl::Texture make_still_field() {
    gl::Texture field({GL_RGBA32F, {1, 1}, 2});
    glClearTexImage(field.ref().id, 0, GL_RGBA, GL_FLOAT, nullptr);
    return field;
}

void estimate(gpu::Dispatcher& gpu, const Problem& problem, const FlowOptions& options,
              const Results& results, const Tuning& tuning) {
    const LevelRange range = choose_levels(results.flow.size, options);
    gpu::TextureLease coarser;
    for (int number = range.coarsest; number >= range.finest; --number) {
        const bool last = number == range.finest;
        const bool both = results.backward || results.confidence || number >= options.finest_checked_level;
        const Level level{
            .number = number,
            .images = problem.pyramid[number],
            .first_layer = problem.first_layer,
            .coarser = coarser ? coarser : problem.still_field,
            .coarser_stride = options.patch_stride,
            .patch_size = last ? (int)tuning.last_patch : options.patch_size,
            .stride = last ? (int)tuning.last_stride : options.patch_stride,
            .directions = both ? 2 : 1,
            .max_motion = options.max_motion > 0 ? std::ldexp(options.max_motion, -number) : 1e6F,
        };
        const auto timed = gpu.scope({"level", number, level.size()});
        gpu::TextureLease patches = match_patches(gpu, level, options, tuning, problem.guess, last);
        if (last)
            write_results(gpu, level, patches, options, tuning, results);
        coarser = std::move(patches);
    }
}

} // namespace parallax::flow
