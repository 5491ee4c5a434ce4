#include <parallax/score.hpp>

#include "core/samples.hpp"

#include <algorithm>

namespace parallax {
namespace {

// KITTI's outliers are wrong by more than both.
constexpr double outlier_pixels = 3;
constexpr double outlier_share = 0.05;

void require_comparable(const Image& result, const Image& truth, const Image& mask) {
    for (const Image* values : {&result, &truth})
        if (values->empty() || values->type() != SampleType::f32 || values->channels() > 2)
            refuse(values == &result ? "the result" : "the truth",
                   " must be floats: two channels of flow, or one of disparity");
    if (result.channels() != truth.channels())
        refuse("the result and the truth must both be flow, or both disparity");
    if (result.size() != truth.size())
        refuse("the result and the truth differ in size: ", result.size(), " and ", truth.size());
    if (!mask.empty() && (mask.size() != truth.size() || mask.channels() != 1))
        refuse("the mask must be ", truth.size(), ", with one channel");
}

bool is_white(const Image& mask, std::size_t pixel) {
    return with_samples(mask, [&](auto samples) { return samples[pixel] >= nominal_white(mask.type()); });
}

/// Calls `visit(pixel index, error, outlier bound)` for each scored pixel; without an answer, the error is
/// infinite.
template <class Visit>
void compare(const Image& result, const Image& truth, const Image& mask, Visit visit) {
    const std::span answers = result.samples<float>();
    const std::span truths = truth.samples<float>();
    const std::size_t channels = truth.channels();
    for (std::size_t i = 0; i < truth.size().area(); ++i) {
        double length = 0;
        double error = 0;
        for (std::size_t at = i * channels; at < (i + 1) * channels; ++at) {
            length += std::pow(truths[at], 2);
            error += std::pow(answers[at] - truths[at], 2);
        }
        if (std::isfinite(length) && (mask.empty() || is_white(mask, i)))
            visit(i, std::isfinite(error) ? std::sqrt(error) : unknown,
                  std::max(outlier_pixels, outlier_share * std::sqrt(length)));
    }
}

} // namespace

Scores score(const Image& result, const Image& truth, const Image& mask) {
    require_comparable(result, truth, mask);
    Scores scores;
    compare(result, truth, mask, [&](std::size_t, double error, double bound) {
        ++scores.pixels;
        scores.density += std::isfinite(error);
        scores.mean_error += std::isfinite(error) ? error : 0;
        scores.outliers += error > bound;
        for (std::size_t i = 0; i < bad_thresholds.size(); ++i)
            scores.bad[i] += error > bad_thresholds[i];
    });
    const auto to_per_cent = [&](double& count) { count = 100 * count / static_cast<double>(scores.pixels); };
    scores.mean_error /= scores.density;
    to_per_cent(scores.density);
    to_per_cent(scores.outliers);
    std::ranges::for_each(scores.bad, to_per_cent);
    return scores;
}

Image error_picture(const Image& result, const Image& truth, const Image& mask) {
    require_comparable(result, truth, mask);
    using Rgb = std::array<std::uint8_t, 3>;
    // Cynthia Brewer's RdYlBu, as on KITTI's leader boards. The bound lies in the middle.
    constexpr std::array<Rgb, 10> bands{{{49, 54, 149},
                                         {69, 117, 180},
                                         {116, 173, 209},
                                         {171, 217, 233},
                                         {224, 243, 248},
                                         {254, 224, 144},
                                         {253, 174, 97},
                                         {244, 109, 67},
                                         {215, 48, 39},
                                         {165, 0, 38}}};
    constexpr Rgb no_answer{255, 0, 255};
    Image picture(truth.size(), 3, SampleType::u8);
    compare(result, truth, mask, [&](std::size_t i, double error, double bound) {
        const auto band =
            static_cast<std::size_t>(std::clamp(std::ceil(std::log2(error / bound)) + 4, 0.0, 9.0));
        std::ranges::copy(std::isfinite(error) ? bands[band] : no_answer,
                          &picture.samples<std::uint8_t>()[3 * i]);
    });
    return picture;
}

} // namespace parallax
