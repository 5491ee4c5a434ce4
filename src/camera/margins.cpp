// A margin ends at the raw picture's edge, which any rectification bends into a long and gentle curve. That
// curve runs into a corner or fades out; the outline of a black object is short, steep or ragged, or breaks
// off.
#include "camera/margins.hpp"

#include "camera/least_squares.hpp"

namespace parallax::camera {
namespace {

// Runs are followed for this part of the way across the picture.
constexpr int deepest_part = 3;
// Of a side: what a margin must span if it reaches a corner, and if it does not.
constexpr double least_span_from_corner = 0.25;
constexpr double least_span = 0.5;
// Of a margin's length: where the curve must show. Elsewhere black objects may lie against it.
constexpr double least_shown = 0.5;
// Of a margin's length: where a speck may stop a run short of the curve.
constexpr double most_broken = 0.05;

/// A polynomial over the places from 0 to `length`.
struct Curve {
    std::size_t length;
    std::array<double, 5> weights{};

    std::array<double, 5> terms(double place) const {
        const double t = 2 * (place + 0.5) / static_cast<double>(length) - 1;
        return {1, t, t * t, t * t * t, t * t * t * t};
    }
    double at(std::size_t place) const { return dot(weights, terms(static_cast<double>(place))); }
};

/// The places whose run can be reached from every other at a slope of 1.
std::vector<std::size_t> gentle_places(std::span<const float> runs, float deepest) {
    std::vector<float> envelope(runs.begin(), runs.end());
    for (std::size_t i = 1; i < runs.size(); ++i)
        envelope[i] = std::min(envelope[i], envelope[i - 1] + 1);
    for (std::size_t i = runs.size() - 1; i > 0; --i)
        envelope[i - 1] = std::min(envelope[i - 1], envelope[i] + 1);
    std::vector<std::size_t> places;
    for (std::size_t i = 0; i < runs.size(); ++i)
        if (runs[i] <= envelope[i] + 1 && runs[i] < deepest)
            places.push_back(i);
    return places;
}

/// Objects only ever lengthen a run, so the longest are dropped until the rest fit.
Curve fit_from_below(std::span<const float> runs, std::vector<std::size_t> places, double tolerance) {
    constexpr int most_rounds = 24;
    Curve curve{runs.size()};
    for (int round = 0; round < most_rounds; ++round) {
        LeastSquares<5> fit(1e-4);
        for (const std::size_t place : places)
            fit.add(curve.terms(static_cast<double>(place)), runs[place]);
        curve.weights = fit.solve();
        const auto excess = [&](std::size_t place) { return runs[place] - curve.at(place); };
        double worst = 0;
        for (const std::size_t place : places)
            worst = std::max(worst, excess(place));
        if (worst <= tolerance)
            break;
        std::erase_if(places, [&](std::size_t place) { return excess(place) > worst / 2; });
    }
    return curve;
}

/// Of the runs from `first` up to `end`, which are all above 0.
void keep_if_margin(std::span<const float> side, std::size_t first, std::size_t end, float deepest,
                    std::span<float> margin) {
    const std::span<const float> runs = side.subspan(first, end - first);
    const auto length = static_cast<double>(runs.size());
    const auto side_length = static_cast<double>(side.size());
    const bool from_corner = first == 0 || end == side.size();
    if (length < (from_corner ? least_span_from_corner : least_span) * side_length)
        return;
    const double tolerance = 1.5 + side_length / 600;
    const Curve curve = fit_from_below(runs, gentle_places(runs, deepest), tolerance);
    double shown = 0;
    double broken = 0;
    for (std::size_t i = 0; i < runs.size(); ++i) {
        shown += std::abs(runs[i] - curve.at(i)) <= tolerance && runs[i] < deepest ? 1 : 0;
        broken += runs[i] < curve.at(i) - 2 * tolerance ? 1 : 0;
    }
    const bool breaks_off = (first > 0 && curve.at(0) > 2 * tolerance) ||
                            (end < side.size() && curve.at(runs.size() - 1) > 2 * tolerance);
    if (breaks_off || shown < least_shown * length || broken > most_broken * length)
        return;
    for (std::size_t i = 0; i < runs.size(); ++i)
        margin[first + i] = std::clamp(static_cast<float>(curve.at(i) + tolerance), 0.0F, runs[i]);
}

} // namespace

void measure_black_runs(gpu::Dispatcher& gpu, const imaging::Input& left, const imaging::Input& right,
                        const gl::BufferRef& runs) {
    const Size size = left.size;
    gpu.dispatch({
        .label = "black runs",
        .shader = "camera/black_runs.comp",
        .resources = {gpu::reads("left", left), gpu::reads("right", right), gpu::writes("Runs", runs)},
        .uniforms = {{"size", size},
                     {"deepest", Size{size.width / deepest_part, size.height / deepest_part}}},
        .extent = profiles_size(size),
    });
}

Image find_margins(std::span<const float> runs, Size picture) {
    const auto is_black = [](float run) { return run > 0; };
    if (std::ranges::none_of(runs, is_black))
        return {};
    Image margins(profiles_size(picture), 1, SampleType::f32);
    for (int profile = 0; profile < margins.height(); ++profile) {
        const bool along_rows = profile % 4 < 2;
        const std::size_t start = static_cast<std::size_t>(profile) * margins.width();
        const std::span<const float> side = runs.subspan(start, along_rows ? picture.height : picture.width);
        const int deepest = (along_rows ? picture.width : picture.height) / deepest_part;
        for (auto first = std::ranges::find_if(side, is_black); first != side.end();) {
            const auto end = std::find_if_not(first, side.end(), is_black);
            keep_if_margin(side, first - side.begin(), end - side.begin(), static_cast<float>(deepest),
                           margins.samples<float>().subspan(start));
            first = std::find_if(end, side.end(), is_black);
        }
    }
    if (std::ranges::none_of(margins.samples<float>(), is_black))
        return {};
    return margins;
}

} // namespace parallax::camera
