#include "viewer/result.hpp"

#include "common/samples.hpp"
#include "common/text.hpp"

#include <algorithm>
#include <iomanip>

namespace parallax::tools {
namespace {

float bilinear(const Image& image, float x, float y, int channel) {
    const int left = static_cast<int>(x);
    const int top = static_cast<int>(y);
    const auto row = [&](int at) {
        return std::lerp(sample_of(image, left, at, channel),
                         sample_of(image, std::min(left + 1, image.width() - 1), at, channel),
                         x - std::floor(x));
    };
    return std::lerp(row(top), row(std::min(top + 1, image.height() - 1)), y - std::floor(y));
}

Image warp(const Image& picture, const Image& values, Placement second_camera) {
    const float white = white_of(picture.type());
    const bool is_flow = values.channels() == 2;
    const float rightwards = second_camera == Placement::right ? 1 : 0;
    const float downwards = second_camera == Placement::above ? -1 : 1 - rightwards;
    Image warped(picture.size(), picture.channels(), SampleType::f32);
    for (int y = 0; y < picture.height(); ++y)
        for (int x = 0; x < picture.width(); ++x) {
            const float value = values.at<float>(x, y);
            const float from_x = x + (is_flow ? value : -value * rightwards);
            const float from_y = y + (is_flow ? values.at<float>(x, y, 1) : -value * downwards);
            if (from_x >= 0 && from_y >= 0 && from_x <= picture.width() - 1 && from_y <= picture.height() - 1)
                for (int channel = 0; channel < picture.channels(); ++channel)
                    warped.at<float>(x, y, channel) = bilinear(picture, from_x, from_y, channel) / white;
        }
    return warped;
}

std::string spell_number(float value, int decimals) {
    return is_known(value) ? join(std::fixed, std::setprecision(decimals), value) : "unknown";
}

std::string spell_pixel(const Image& image, int x, int y) {
    std::string text;
    for (int channel = 0; channel < image.channels(); ++channel)
        text += ' ' + spell_number(sample_of(image, x, y, channel), image.type() == SampleType::f32 ? 2 : 0);
    return text + '\n';
}

} // namespace

Result::Result(Device& device, std::shared_ptr<const Pair> images, const AnyOptions& used,
               const Results& results, Placement second_camera)
    : pair(std::move(images)), options(used), findings(results.findings),
      host_first(results.left ? results.left.image() : pair->first),
      host_second(results.right ? results.right.image() : pair->second), host_values(results.main.image()),
      host_confidence(results.confidence.image()), host_depth(results.depth.image()),
      first(device.upload(host_first)), second(device.upload(host_second)),
      values(device.upload(host_values)), confidence(device.upload(host_confidence)),
      second_camera_(second_camera) {
    if (!pair->truth.empty())
        scores = score(host_values, pair->truth, {});
}

TextureView Result::warped(Device& device) const {
    if (!warped_.view())
        warped_ = device.upload(warp(host_second, host_values, second_camera_));
    return warped_;
}

TextureView Result::errors(Device& device) const {
    if (!errors_.view())
        errors_ = device.upload(error_picture(host_values, pair->truth, {}));
    return errors_;
}

ColourRange Result::fitted_range() const {
    const std::span samples = host_values.samples<float>();
    const bool is_flow = host_values.channels() == 2;
    std::vector<float> known;
    for (std::size_t i = 0; i < samples.size(); i += host_values.channels())
        if (const float value = is_flow ? std::hypot(samples[i], samples[i + 1]) : samples[i];
            is_known(value))
            known.push_back(value);
    if (known.empty())
        return {0, 1};
    const auto quantile = [&](double share) {
        const auto nth = known.begin() + std::lround(share * static_cast<double>(known.size() - 1));
        std::nth_element(known.begin(), nth, known.end());
        return *nth;
    };
    constexpr double extreme_share = 0.01;
    constexpr float least_span_px = 0.5F;
    const float low = is_flow ? 0 : quantile(extreme_share / 2);
    return {low, std::max(quantile(1 - (is_flow ? extreme_share : extreme_share / 2)), low + least_span_px)};
}

std::string Result::describe(int x, int y) const {
    std::string text =
        join("pixel      ", x, ' ', y, "\nfirst     ", spell_pixel(host_first, x, y), "second    ",
             spell_pixel(host_second, x, y), host_values.channels() == 2 ? "flow      " : "disparity ",
             spell_pixel(host_values, x, y), "confidence", spell_pixel(host_confidence, x, y));
    if (!host_depth.empty())
        text += "depth      " + spell_number(host_depth.at<float>(x, y), 3) + '\n';
    if (pair->truth.empty())
        return text;
    float error = 0;
    for (int channel = 0; channel < host_values.channels(); ++channel)
        error =
            std::hypot(error, host_values.at<float>(x, y, channel) - pair->truth.at<float>(x, y, channel));
    return join(text, "truth     ", spell_pixel(pair->truth, x, y), "error      ", spell_number(error, 2),
                '\n');
}

} // namespace parallax::tools
