#include "stereo/learned.hpp"

#include "stereo/matcher.hpp"
#include "stereo/refinement.hpp"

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

} // namespace

std::optional<Split> plan_bands(const gl::Capabilities& capabilities, const StereoOptions& options,
                                Size size) {
    // The network may have half of what the maps leave. The matcher gets the rest.
    const std::size_t room = (options.memory_limit - std::min(map_bytes(size), options.memory_limit)) / 2;
    for (int margin = widest_margin; margin >= narrowest_margin; margin /= 2)
        for (int count = 1; count <= ceil_div(size.height, margin); ++count) {
            const Split bands(size.height, count, margin);
            if (const std::size_t bytes = scratch_bytes(size, bands); bytes <= room)
                return has_room(capabilities, options, size, bytes) ? std::optional(bands) : std::nullopt;
        }
    return std::nullopt;
}

void estimate_learned(gpu::Dispatcher& gpu, const learned::Weights& weights, const StereoOptions& options,
                      const Split& bands, const Pair& pair, const gl::TextureRef& disparity,
                      const gl::TextureRef& confidence) {
    const Size size = pair.left.size;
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
