#include "camera/row_match.hpp"

#include "imaging/pyramid.hpp"

namespace parallax::camera {

void match_rows(gpu::Dispatcher& gpu, const imaging::Input& left, const imaging::Input& right,
                const gl::BufferRef& row_shifts) {
    constexpr std::size_t track_bytes = 24;
    const auto size_of = [&](int level) { return Size{left.size.width >> level, left.size.height >> level}; };
    int coarsest = 0;
    while (has_coarser_level(size_of(coarsest)))
        ++coarsest;
    const imaging::Pyramid pyramid(gpu, left.size, 0, coarsest);
    pyramid.build(gpu, left, right);
    const gpu::BufferLease tracks = gpu.buffer(match_cells.area() * track_bytes);
    for (int level = coarsest; level >= 0; --level)
        gpu.dispatch({
            .label = "row match",
            .shader = "camera/row_match.comp",
            .defines = {{"RADIUS", match_radius}},
            .resources = {gpu::reads("pictures", pyramid[level]), gpu::updates("Tracks", tracks),
                          gpu::writes("RowShifts", row_shifts)},
            .uniforms = {{"size", size_of(level)},
                         {"coarsest", level == coarsest},
                         {"finest", level == 0},
                         {"reach", match_reach(size_of(coarsest))},
                         {"least_correlation", least_correlation},
                         {"least_curvature", least_curvature},
                         {"other_row_handicap", other_row_handicap}},
            .extent = match_cells,
            .tile = {1, 1},
        });
}

RowAlignment summarise_row_shifts(std::span<const float> row_shifts) {
    std::vector<float> errors;
    for (const float shift : row_shifts)
        if (is_known(shift))
            errors.push_back(std::abs(shift));
    std::ranges::sort(errors);
    return {static_cast<int>(errors.size()), errors.empty() ? 0 : errors[errors.size() / 2]};
}

} // namespace parallax::camera
