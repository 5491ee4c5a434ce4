#include "stereo/matcher.hpp"

#include "core/fail.hpp"
#include "core/overloaded.hpp"
#include "stereo/correlation.hpp"
#include "stereo/tiling.hpp"

#include <utility>

namespace parallax::stereo {
namespace {

using gpu::TextureLease;

/// Hands a map from stage to stage through scratch textures, and lets the last stage write the target.
class MapChain {
public:
    MapChain(gpu::Dispatcher& gpu, const gl::TextureRef& start, const gl::TextureRef& target, int stages)
        : gpu_(gpu), latest_(start), target_(target), stages_left_(stages) {}

    const gl::TextureRef& latest() const { return latest_; }

    /// Keeps the latest map from being reused, for a later stage to look back at.
    void keep_latest() {
        kept_ = latest_;
        kept_lease_ = std::exchange(written_, {});
    }
    const gl::TextureRef& kept() const { return kept_; }

    /// What the next stage reads and writes. The map keeps its size unless another is given.
    Maps next(std::optional<Size> size = std::nullopt) {
        source_ = std::exchange(written_, {});
        if (--stages_left_ > 0)
            written_ = gpu_.texture(GL_R32F, size.value_or(latest_.size));
        const gl::TextureRef source = std::exchange(latest_, written_ ? written_ : target_);
        return {source, latest_};
    }

private:
    gpu::Dispatcher& gpu_;
    gl::TextureRef latest_;
    gl::TextureRef target_;
    int stages_left_;
    TextureLease source_;
    TextureLease written_;
    gl::TextureRef kept_;
    TextureLease kept_lease_;
};

int stage_count(const Refinement& refinement) {
    return refinement.consistency.has_value() + refinement.speckle.has_value() + refinement.fill.has_value() +
           (refinement.planes ? refinement.planes->iterations : 0) + refinement.median.has_value() +
           (refinement.bilateral ? 2 * refinement.bilateral->iterations : 0);
}

bool needs_guide(const Refinement& refinement) {
    return refinement.planes || refinement.median || refinement.bilateral;
}

void require_room(const StereoOptions& options, Size size, std::size_t bytes) {
    if (bytes > options.memory_limit)
        fail(Error::Kind::out_of_memory, size, " images need at least ",
             ceil_div(bytes, std::size_t{1} << 20), " MiB, but the memory limit is ",
             static_cast<double>(options.memory_limit) / (1 << 20), " MiB; raise it, or use smaller images");
}

/// The refinements that follow the image's edges, which work at full size.
void filter_along_edges(gpu::Dispatcher& gpu, const StereoOptions& options, MapChain& chain,
                        const gl::TextureRef& guide, int stride) {
    const Refinement& refinement = options.refinement;
    if (refinement.planes)
        for (int iteration = 0; iteration < refinement.planes->iterations; ++iteration)
            fit_planes(gpu, *refinement.planes, chain.next(), guide, chain.kept(), stride, options.range);
    if (refinement.median)
        filter_median(gpu, *refinement.median, chain.next(), guide);
    if (refinement.bilateral)
        for (int half = 0; half < 2 * refinement.bilateral->iterations; ++half)
            filter_bilateral(gpu, *refinement.bilateral, chain.next(), guide, options.range, half % 2);
}

void match_tile(gpu::Dispatcher& gpu, const StereoOptions& options, const VolumeMatcher& matcher,
                const Pair& pair, const Guides& guides, const Tile& tile, const Matches& matches) {
    const float unit =
        std::holds_alternative<SemiGlobalMatching>(matcher.optimiser) ? optimiser_unit : full_unit;
    // Aggregation gets all eight bits, and scales its result.
    const float raw_unit = std::holds_alternative<std::monostate>(matcher.aggregation) ? unit : full_unit;

    const VolumeShape shape = shape_for(matcher, tile.covered, options.range);
    gpu::BufferLease shortlists;
    Volume volume = [&] {
        const auto timed = gpu.scope({"cost"});
        const Features features(gpu, matcher, pair, shape);
        if (shape.is_narrowed())
            shortlists = make_shortlists(gpu, features, shape, guides.left);
        return compute_costs(gpu, features, shape, raw_unit, shortlists);
    }();
    volume = aggregate(gpu, matcher.aggregation, std::move(volume), guides, unit / raw_unit);
    std::visit(
        Overloaded{[](std::monostate) {},
                   [&](const auto& optimiser) { volume = optimise(gpu, optimiser, volume, guides.left); }},
        matcher.optimiser);
    select(gpu, options.selection, volume, tile.kept, matches);
}

void match_volume(gpu::Dispatcher& gpu, const StereoOptions& options, const VolumeMatcher& matcher,
                  const Tiling& tiling, const Pair& pair, const gl::TextureRef& guide,
                  const Matches& matches) {
    const bool two_sided = std::holds_alternative<AdaptiveAggregation>(matcher.aggregation);
    const auto right_guide = two_sided ? make_guide(gpu, pair.right, 1) : TextureLease();
    const Guides guides{guide, right_guide};
    if (tiling.count() == 1) {
        match_tile(gpu, options, matcher, pair, guides, tiling.tile(0), matches);
        return;
    }
    for (int index = 0; index < tiling.count(); ++index) {
        const Tile tile = tiling.tile(index);
        const auto timed = gpu.scope({"band", index, tile.covered.size});
        match_tile(gpu, options, matcher, pair, guides, tile, matches);
    }
}

} // namespace

// Scratch outside the matcher, at four bytes each: two guides, three maps, margins, keys, the islands' labels
// and areas, stand-ins for two targets, and a word for each row. The correlations take one byte.
std::size_t map_bytes(Size size) {
    return 4 * (11 * size.area() + size.height) + size.area();
}

bool has_room(const gl::Capabilities& capabilities, const StereoOptions& options, Size size,
              std::size_t held_bytes) {
    held_bytes += map_bytes(size);
    if (const auto* volume = std::get_if<VolumeMatcher>(&options.matcher))
        return find_tiling(capabilities, *volume, options.range, size, options.memory_limit, held_bytes)
            .has_value();
    return held_bytes + block_matching_bytes(std::get<BlockMatcher>(options.matcher), size) <=
           options.memory_limit;
}

void estimate(gpu::Dispatcher& gpu, const StereoOptions& options, const Pair& pair,
              const gl::TextureRef& disparity, const gl::TextureRef& confidence,
              const Circumstances& circumstances) {
    const auto* volume = std::get_if<VolumeMatcher>(&options.matcher);
    const auto* blocks = std::get_if<BlockMatcher>(&options.matcher);
    const Size size = pair.left.size;
    const std::size_t held_bytes = circumstances.held_bytes + map_bytes(size);
    require_room(options, size, held_bytes + (blocks ? block_matching_bytes(*blocks, size) : 0));
    std::optional<Tiling> tiling;
    if (volume)
        tiling =
            plan_tiling(gpu.capabilities(), *volume, options.range, size, options.memory_limit, held_bytes);

    const int stride = volume ? volume->stride : 1;
    const Size points = ceil_div(size, stride);
    const bool guided = volume || confidence || needs_guide(options.refinement);
    const auto guide = guided ? make_guide(gpu, pair.left, stride) : TextureLease();
    const auto full_guide = stride > 1 ? make_guide(gpu, pair.left, 1) : TextureLease();
    const auto margins = confidence ? gpu.texture(GL_R32F, points) : TextureLease();
    const auto right_keys = options.refinement.consistency ? gpu.texture(GL_R32UI, points) : TextureLease();
    if (right_keys)
        clear_keys(gpu, right_keys);
    const bool optimised = volume && !std::holds_alternative<std::monostate>(volume->optimiser);
    // A plane fit does more than this smoothing could.
    const bool smooths =
        optimised && options.selection.subpixel && options.refinement.median && !options.refinement.planes;
    const auto correlations = optimised ? gpu.texture(GL_R8, points) : TextureLease();

    MapChain chain(gpu, {}, disparity,
                   1 + optimised + smooths + stage_count(options.refinement) + (stride > 1));
    const Matches matches{chain.next(points).target, margins, right_keys};
    if (tiling)
        match_volume(gpu, options, *volume, *tiling, pair, guide, matches);
    else
        match_blocks(gpu, *blocks, options.selection, options.range, pair, matches);

    const auto timed = gpu.scope({"refinement"});
    const Refinement& refinement = options.refinement;
    if (refinement.consistency)
        check_consistency(gpu, *refinement.consistency, chain.next(), right_keys, options.range, stride);
    if (optimised)
        correlate(gpu, options, chain.next(), pair, stride, correlations);
    if (refinement.speckle)
        remove_speckles(gpu, *refinement.speckle, chain.next(), stride, correlations,
                        circumstances.least_correlation);
    if (smooths)
        smooth_weak_matches(gpu, chain.next(), correlations, guide, stride);
    if (refinement.planes)
        chain.keep_latest();
    if (confidence)
        write_confidence(gpu, chain.latest(), {margins, correlations, guide}, stride, confidence);
    if (refinement.fill)
        fill_holes(gpu, chain.next(), options.range);
    if (stride == 1)
        return filter_along_edges(gpu, options, chain, guide, 1);
    StereoOptions rest = options;
    // Among points the median takes a quarter of the time, but it must follow any planes.
    if (const auto& median = refinement.median; median && !refinement.planes) {
        filter_median(gpu, {std::max(median->window / 2 | 1, 3), median->colour_sigma}, chain.next(), guide);
        rest.refinement.median.reset();
    }
    enlarge(gpu, chain.next(size), guide, full_guide);
    filter_along_edges(gpu, rest, chain, full_guide, stride);
}

void refine(gpu::Dispatcher& gpu, const StereoOptions& options, const gl::TextureRef& source,
            const imaging::Input& left, const gl::TextureRef& right_view, const gl::TextureRef& target) {
    require_room(options, left.size, map_bytes(left.size));
    const auto guide = needs_guide(options.refinement) ? make_guide(gpu, left, 1) : TextureLease();
    MapChain chain(gpu, source, target, stage_count(options.refinement));
    const Refinement& refinement = options.refinement;
    if (refinement.consistency)
        check_consistency(gpu, *refinement.consistency, chain.next(), right_view, options.range, 1);
    if (refinement.speckle)
        remove_speckles(gpu, *refinement.speckle, chain.next(), 1);
    if (refinement.planes)
        chain.keep_latest();
    if (refinement.fill)
        fill_holes(gpu, chain.next(), options.range);
    filter_along_edges(gpu, options, chain, guide, 1);
}

} // namespace parallax::stereo
