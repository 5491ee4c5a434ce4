#include "stereo/tiling.hpp"

#include "core/fail.hpp"
#include "core/overloaded.hpp"
#include "stereo/stages.hpp"

namespace parallax::stereo {
namespace {

// An optimiser's influence has no end, but fades. It gets the widest of these margins that fits.
constexpr int widest_optimiser_margin = 48;
constexpr int narrowest_optimiser_margin = 12;

struct Limits {
    std::size_t total_bytes;
    std::size_t buffer_bytes;
    int side;
};

int longest_side(const gl::Capabilities& capabilities, const VolumeMatcher& matcher, int depth) {
    // A wide window takes a workgroup for every 512 cells of a row.
    if (!capabilities.software || !std::holds_alternative<SemiGlobalMatching>(matcher.optimiser))
        return std::min(capabilities.max_texture_size, gpu::max_groups_per_axis * 512 / depth);
    // llvmpipe silently ends a shader's loops after 65,535 iterations in all, which bounds the length of a
    // scan.
    constexpr int other_iterations_per_step = 24;
    return 65000 / (lanes_for(capabilities, depth).count + other_iterations_per_step);
}

Footprint footprint_of(const VolumeMatcher& matcher, const VolumeShape& shape, int image_width) {
    Footprint footprint;
    if (shape.is_narrowed())
        add_shortlist_footprint(footprint, shape);
    add_cost_footprint(footprint, shape, image_width);
    add_footprint(footprint, matcher.aggregation, shape);
    std::visit(Overloaded{[](std::monostate) {},
                          [&](const auto& optimiser) { add_footprint(footprint, optimiser, shape); }},
               matcher.optimiser);
    return footprint;
}

std::optional<Tiling> cheapest_tiling(const VolumeMatcher& matcher, DisparityRange range, Size image,
                                      const Limits& limits, int margin) {
    const auto fits = [&](const Tiling& tiling) {
        const Size size{tiling.across.extent, tiling.down.extent};
        const Footprint footprint =
            footprint_of(matcher, shape_for(matcher, {.size = size}, range), image.width);
        return std::max(size.width, size.height) <= limits.side && footprint.total <= limits.total_bytes &&
               footprint.largest_buffer <= limits.buffer_bytes;
    };
    const auto work = [](const Tiling& tiling) {
        return Size{tiling.across.extent, tiling.down.extent}.area() * tiling.count();
    };
    const Size points = ceil_div(image, matcher.stride);
    // Thinner pieces would be nearly all margin.
    const Size most_pieces = ceil_div(points, std::max(margin, 8));

    std::optional<Tiling> best;
    for (int columns = 1; columns <= most_pieces.width; ++columns) {
        const Split across(points.width, columns, margin);
        for (int rows = 1; rows <= most_pieces.height; ++rows) {
            const Tiling tiling{across, Split(points.height, rows, margin)};
            if (best && work(tiling) >= work(*best))
                break;
            if (fits(tiling)) {
                best = tiling;
                break;
            }
        }
        if (best && best->down.count() == 1)
            break;
    }
    return best;
}

} // namespace

Split::Split(int total_length, int pieces, int overlap)
    : length(total_length), margin(overlap), kept(ceil_div(length, pieces)),
      extent(std::min(length, kept + std::min(pieces - 1, 2) * margin)) {}

Tile Tiling::tile(int index) const {
    const int column = index % across.count();
    const int row = index / across.count();
    return {{{across.first_covered(column), down.first_covered(row)}, {across.extent, down.extent}},
            {{across.first_kept(column), down.first_kept(row)}, {across.kept_in(column), down.kept_in(row)}}};
}

std::optional<Tiling> find_tiling(const gl::Capabilities& capabilities, const VolumeMatcher& matcher,
                                  DisparityRange range, Size image, std::size_t memory_limit,
                                  std::size_t held_bytes) {
    const Limits limits{memory_limit - std::min(held_bytes, memory_limit), gpu::largest_block(capabilities),
                        longest_side(capabilities, matcher, VolumeShape{{}, range}.depth())};
    const bool optimises = !std::holds_alternative<std::monostate>(matcher.optimiser);
    for (int fading = widest_optimiser_margin; fading >= narrowest_optimiser_margin; fading /= 2) {
        const int margin = reach_of(matcher.aggregation) + (optimises ? fading : 0);
        if (const auto tiling = cheapest_tiling(matcher, range, image, limits, margin))
            return tiling;
    }
    return std::nullopt;
}

Tiling plan_tiling(const gl::Capabilities& capabilities, const VolumeMatcher& matcher, DisparityRange range,
                   Size image, std::size_t memory_limit, std::size_t held_bytes) {
    if (const auto tiling = find_tiling(capabilities, matcher, range, image, memory_limit, held_bytes))
        return *tiling;
    fail(Error::Kind::out_of_memory, "not even a small part of ", image, " with ", range.count,
         " disparities fits the memory limit of ", memory_limit >> 20, " MiB and the driver's ",
         gpu::largest_block(capabilities) >> 20,
         " MiB a buffer; raise the limit, or lower the disparities or the window");
}

} // namespace parallax::stereo
