#include "flow/estimate.hpp"

#include "flow/dense.hpp"
#include "flow/patches.hpp"

#include <algorithm>
#include <cmath>

namespace parallax::flow {
namespace {

// The smallest level still worth matching: a few patches in all, or along a strip.
constexpr std::size_t least_area = 196;
constexpr int least_length = 32;
// The motion, in a level's own pixels, that it reliably finds from rest.
constexpr float capture_range = 2;
// Beyond this the linearisation is stale, and the tiles need to hear from each other.
constexpr int iterations_per_warp = 3;
// The distance to the neighbours in the last round of propagation, the one before, and so on.
constexpr std::array<int, 4> jumps{1, 4, 9, 20};

/// One run's way through the levels. Only the finest becomes dense: handing the patch fields themselves from
/// level to level measures as well as the paper's dense flow at each, with half the dispatches.
class Estimation {
public:
    Estimation(gpu::Dispatcher& gpu, const Problem& problem, const FlowOptions& options,
               const Results& results)
        : gpu_(gpu), problem_(problem), options_(options), results_(results),
          range_(choose_levels(results.flow.size, options)) {}

    void run() {
        gpu::TextureLease coarser;
        for (int number = range_.coarsest; number >= range_.finest; --number) {
            const Level level = describe_level(number, coarser ? coarser : problem_.still_field);
            const auto timed = gpu_.scope({"level", number, level.size()});
            gpu::TextureLease patches = match_patches(level);
            if (number == range_.finest && options_.learned)
                write_learned_results(level, patches);
            else if (number == range_.finest)
                write_results(level, patches);
            coarser = std::move(patches);
        }
    }

private:
    /// The finest level only sharpens what the others found, unless there are no others.
    bool only_sharpens(int number) const { return number == range_.finest && number < range_.coarsest; }

    Level describe_level(int number, const gl::TextureRef& coarser) const {
        const bool checked =
            options_.finest_checked_level != FlowOptions::never && number >= options_.finest_checked_level;
        const int sharp_patch = std::max({options_.patch_size / 2, options_.patch_stride, 4});
        Level level{
            .number = number,
            .images = problem_.pyramid[number],
            .first_layer = problem_.first_layer,
            .masks = problem_.masks ? (*problem_.masks)[number] : gl::TextureRef(),
            .coarser = coarser,
            .patch_size = only_sharpens(number) ? sharp_patch : options_.patch_size,
            .stride = options_.patch_stride,
            .checked = checked,
            .directions = checked || options_.learned || results_.backward || results_.confidence ? 2 : 1,
        };
        if (options_.max_motion > 0)
            level.max_motion = options_.max_motion / level.scale();
        return level;
    }

    /// Where the confidence looks for texture around a pixel that has none.
    Level wide_level() const {
        const int number = std::min(std::max(range_.finest + 1, 2), range_.coarsest);
        return {.number = number, .images = problem_.pyramid[number]};
    }

    MatchEffort match_effort(const Level& level, int iterations) {
        seed_ += static_cast<unsigned>(options_.random_trials);
        return {iterations, only_sharpens(level.number) ? 0 : options_.random_trials, seed_};
    }

    FillEffort fill_effort() const {
        // Whoever pays for more rounds or samples can afford better ones.
        return {.samples = options_.fill_samples,
                .fits = 2 + options_.fill_rounds,
                .path_stops = options_.fill_samples < 128 ? 1 : 3};
    }

    gpu::TextureLease match_patches(const Level& level) {
        // Propagation and the finest level start close to the answer.
        const bool sharpens = only_sharpens(level.number);
        const int few_iterations = ceil_div(options_.search_iterations, 2);
        const int rounds = sharpens ? std::min(options_.propagation_rounds, 1) : options_.propagation_rounds;

        gpu::TextureLease patches = search_motion(
            gpu_, level, tuning_, match_effort(level, sharpens ? few_iterations : options_.search_iterations),
            sharpens ? gl::TextureRef() : problem_.guess);
        for (int repeat = 0; repeat < (level.checked ? options_.fill_rounds : 1); ++repeat) {
            for (int round = rounds - 1; round >= 0; --round)
                patches = propagate(gpu_, level, tuning_, match_effort(level, few_iterations),
                                    jumps.at(round), patches);
            if (level.checked)
                patches = check_and_fill(gpu_, level, tuning_, fill_effort(), patches);
        }
        return patches;
    }

    /// The last pass writes `result` itself, so no copy is needed.
    void make_dense(const Matches& matches, const gl::TextureRef& result) {
        int remaining = options_.refinement_iterations;
        if (remaining == 0)
            return densify(gpu_, matches, tuning_.densify, result);

        gpu::TextureLease base = gpu_.texture(GL_RG32F, result.size);
        densify(gpu_, matches, tuning_.densify, base);
        const auto timed = gpu_.scope({"variational refinement"});
        for (; remaining > iterations_per_warp; remaining -= iterations_per_warp) {
            gpu::TextureLease refined = gpu_.texture(GL_RG32F, result.size);
            refine(gpu_, matches, options_, tuning_.refine, iterations_per_warp, base, refined);
            base = std::move(refined);
        }
        refine(gpu_, matches, options_, tuning_.refine, remaining, base, result);
    }

    void make_full_size(const Matches& matches, const gl::TextureRef& result) {
        if (matches.level.number == 0)
            return make_dense(matches, result);
        const gpu::TextureLease coarse = gpu_.texture(GL_RG32F, matches.level.size());
        make_dense(matches, coarse);
        upsample(gpu_, matches.level, coarse, result);
    }

    void make_backward(const Level& level, const gl::TextureRef& patches, const gl::TextureRef& result) {
        const auto timed = gpu_.scope({"backward"});
        make_full_size({level, patches, backward}, result);
    }

    void write_results(const Level& level, const gl::TextureRef& patches) {
        make_full_size({level, patches, forward}, results_.flow);
        if (!results_.backward && !results_.confidence)
            return;

        const gpu::TextureLease scratch =
            results_.backward ? gpu::TextureLease() : gpu_.texture(GL_RG32F, results_.flow.size);
        const gl::TextureRef& backward_flow = scratch ? scratch : results_.backward;
        make_backward(level, patches, backward_flow);
        if (results_.confidence)
            rate_confidence(gpu_, {level, patches, forward}, wide_level(), tuning_.confidence, results_.flow,
                            backward_flow, results_.confidence);
    }

    void write_learned_results(const Level& level, const gl::TextureRef& patches) {
        const Size size = results_.flow.size;
        const gpu::TextureLease forward_flow = gpu_.texture(GL_RG32F, size);
        make_full_size({level, patches, forward}, forward_flow);
        const gpu::TextureLease backward_flow = gpu_.texture(GL_RG32F, size);
        make_backward(level, patches, backward_flow);

        const gpu::TextureLease belief =
            results_.confidence ? gpu_.texture(GL_R32F, size) : gpu::TextureLease();
        const float max_motion = level.max_motion * level.scale();
        learned::refine(gpu_, problem_.learned->weights,
                        {{problem_.learned->pictures, problem_.first_layer}, forward_flow, backward_flow},
                        {results_.flow, belief, max_motion}, {results_.backward, {}, max_motion});
        if (belief)
            temper_belief(gpu_, level, wide_level(), tuning_.confidence, results_.flow, backward_flow, belief,
                          results_.confidence);
    }

    gpu::Dispatcher& gpu_;
    const Problem& problem_;
    const FlowOptions& options_;
    const Results& results_;
    const Tuning& tuning_ = problem_.tuning;
    LevelRange range_;
    unsigned seed_ = 0;
};

} // namespace

LevelRange choose_levels(Size size, const FlowOptions& options) {
    if (options.coarsest_level != FlowOptions::automatic)
        return {options.finest_level, options.coarsest_level};

    const auto worth_matching = [](Size level) {
        return level.area() >= least_area || std::max(level.width, level.height) >= least_length;
    };
    int coarsest = 0;
    while (coarsest < imaging::Pyramid::max_level && worth_matching(ceil_div(size, 2 << coarsest)))
        ++coarsest;
    const int finest = std::min(options.finest_level, coarsest);
    if (options.max_motion > 0) {
        const auto needed =
            static_cast<int>(std::ceil(std::log2(std::max(options.max_motion / capture_range, 1.0F))));
        coarsest = std::clamp(needed, finest, coarsest);
    }
    return {finest, coarsest};
}

gl::Texture make_still_field() {
    gl::Texture field({GL_RGBA32F, {1, 1}, 2});
    glClearTexImage(field.ref().id, 0, GL_RGBA, GL_FLOAT, nullptr);
    return field;
}

void estimate(gpu::Dispatcher& gpu, const Problem& problem, const FlowOptions& options,
              const Results& results) {
    Estimation(gpu, problem, options, results).run();
}

} // namespace parallax::flow
