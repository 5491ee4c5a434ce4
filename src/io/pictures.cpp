// Reading pictures, and finding out what value is white in them.
#include <parallax/io.hpp>

#include "io/codecs.hpp"
#include "io/file.hpp"
#include "io/samples.hpp"

#include <algorithm>
#include <future>

namespace parallax::io {
namespace {

/// Scales the samples so that `white` becomes their type's white.
void stretch(Image& image, float white) {
    const float factor = nominal_white(image.type()) / white;
    if (factor == 1)
        return;
    with_samples(image, [&]<class T>(std::span<T> samples) {
        for (T& sample : samples)
            sample = static_cast<T>(std::is_integral_v<T> ? std::min<float>(sample, white) * factor + 0.5f
                                                          : sample * factor);
    });
}

struct Exposure {
    double mean = 0;
    /// The top of the narrowest usual range that holds the samples: 8, 10, 12, 14 or 16 bits, or 0 to 1.
    float white = 0;
};

/// By rank, so that a hot pixel or the sun does not decide it.
Exposure measure(const Image& image) {
    std::vector<float> sorted;
    with_samples(image, [&](auto samples) {
        // The step shares no factor with any channel count.
        const std::size_t step = 6 * (samples.size() / 200'000) + 1;
        for (std::size_t i = 0; i < samples.size(); i += step)
            if (const float sample = samples[i]; is_known(sample))
                sorted.push_back(sample);
    });
    if (sorted.empty())
        return {0, nominal_white(image.type())};
    std::ranges::sort(sorted);
    const float peak = sorted[sorted.size() - 1 - sorted.size() / 1000];
    double mean = 0;
    for (const float sample : sorted)
        mean += std::min(sample, peak) / static_cast<double>(sorted.size());
    // A float picture's highlights may lie far above white, but not a quarter of it.
    if (image.type() == SampleType::f32 && sorted[3 * (sorted.size() - 1) / 4] <= 4)
        return {mean, 1};
    float white = 255;
    while (white < peak && white < 65535)
        white = 4 * white + 3;
    return {mean, white};
}

} // namespace

// The two usually come from one camera, and then need one factor even if only one has a bright spot. They
// get a factor each if that makes their brightness agree clearly better, as for 12 bits beside 8 or 16.
std::pair<float, float> match_levels(Image& first, Image& second) {
    if (first.type() == SampleType::u8 && second.type() == SampleType::u8)
        return {1, 1};
    const Exposure a = measure(first);
    const Exposure b = measure(second);
    const auto mismatch = [&](std::pair<float, float> whites) {
        return std::abs(std::log((a.mean / whites.first) / (b.mean / whites.second)));
    };
    const float wider = std::max(a.white, b.white);
    const std::pair<float, float> own{a.white, b.white};
    const std::pair<float, float> alike =
        first.type() == second.type() ? std::pair(wider, wider)
                                      : std::pair(nominal_white(first.type()), nominal_white(second.type()));
    const auto whites = mismatch(own) + std::log(1.5) < mismatch(alike) ? own : alike;
    stretch(first, whites.first);
    stretch(second, whites.second);
    return {nominal_white(first.type()) / whites.first, nominal_white(second.type()) / whites.second};
}

Image read_picture(const std::filesystem::path& path) {
    Decoded file = decode_file(path, "an image (PNG, JPEG, TIFF, BMP, PGM, PPM or PFM)");
    if (file.image.channels() == 2)
        fail_file(path, "holds flow, not an image");
    if (file.white != 0)
        stretch(file.image, static_cast<float>(file.white));
    return std::move(file.image);
}

std::pair<Image, Image> read_pair(const std::filesystem::path& first, const std::filesystem::path& second) {
    std::future<Image> other = std::async(std::launch::async, read_picture, second);
    std::pair<Image, Image> pair{read_picture(first), other.get()};
    if (pair.first.size() != pair.second.size())
        refuse("the images differ in size: ", first.string(), " is ", pair.first.size(), " and ",
               second.string(), " is ", pair.second.size());
    match_levels(pair.first, pair.second);
    return pair;
}

} // namespace parallax::io
