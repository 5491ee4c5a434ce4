#include "stereo/learned.hpp"

#include "stereo/matcher.hpp"
#include "stereo/refinement.hpp"
#include "stereo/tiling.hpp"

namespace parallax::stereo {
namespace {

// The network sees further than the widest of these margins, but what is that far hardly changes a pixel.
constexpr int widest_margin = 64;
constexpr int narrowest_margin = 16;

/// The classical disparity, its confidence, and a filled copy, with a word for each row.
std::size_t classical_bytes(Size size) {
    return 4 * (3 * size.area() + size.height);
}

std::size_t scratch_bytes(Size size, const Split& bands) {
    return classical_bytes(size) + learned::stereo_scratch_bytes({size.width, bands.extent});
}

/// The network may have half of what the maps leave. The matcher gets the rest.
std::optional<Split> plan_bands(Size size, std::size_t memory_limit) {
    const std::size_t room = (memory_limit - std::min(map_bytes(size), memory_limit)) / 2;
    for (int margin = widest_margin; margin >= narrowest_margin; margin /= 2)
        for (int count = 1; count <= ceil_div(size.height, margin); ++count)
            if (const Split bands(size.height, count, margin); scratch_bytes(size, bands) <= room)
                return bands;
    return std::nullopt;
}

} // namespace

bool runs_network(const gl::Capabilities& capabilities, const StereoOptions& options, Size size) {
    const std::optional<Split> bands =
        options.learned ? plan_bands(size, options.memory_limit) : std::nullopt;
    return bands && has_room(capabilities, options, size, scratch_bytes(size, *bands));
}

void estimate_learned(gpu::Dispatcher& gpu, const learned::Weights& weights, const StereoOptions& options,
                      const Pair& pair, const gl::TextureRef& disparity, const gl::TextureRef& confidence) {
    const Size size = pair.left.size;
    const Split bands = plan_bands(size, options.memory_limit).value();
    const auto classical = gpu.texture(GL_R32F, size);
    const auto classical_confidence = gpu.texture(GL_R32F, size);
    estimate(gpu, options, pair, classical, classical_confidence, {.held_bytes = scratch_bytes(size, bands)});

    const auto timed = gpu.scope({"learned refinement"});
    const DisparityRange range = options.range;
    learned::StereoTask task{pair.left, pair.right, classical, classical_confidence};
    learned::StereoVerdict verdict{
        disparity, confidence, {}, {range.minimum, range.minimum + range.count - 1}};
    verdict.subpixel = options.selection.subpixel;
    const auto filled = options.refinement.fill ? gpu::TextureLease() : gpu.texture(GL_R32F, size);
    if (filled) {
        fill_holes(gpu, {classical, filled}, range);
        task.disparity = filled;
        verdict.holes = classical;
    }
    for (int band = 0; band < bands.count(); ++band) {
        verdict.rows = {bands.first_kept(band), bands.kept_in(band)};
        learned::refine(gpu, weights, task, {bands.first_covered(band), bands.extent}, verdict);
    }
}

} // namespace parallax::stereo
