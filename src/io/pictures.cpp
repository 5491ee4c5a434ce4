// Reading pictures, and scaling them so that white is white.
#include <parallax/io.hpp>

#include "core/exposure.hpp"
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

Exposure exposure_of(const Image& image) {
    std::vector<float> picked;
    with_samples(image, [&](auto samples) {
        for (std::size_t i = 0; i < samples.size(); i += Exposure::step_for(samples.size()))
            picked.push_back(samples[i]);
    });
    return {std::move(picked), nominal_white(image.type())};
}

Image read_as(const std::filesystem::path& path, Purpose purpose) {
    return as_picture(
        decode_file(path, purpose,
                    "an image (PNG, JPEG, TIFF, OpenEXR, WebP, GIF, BMP, TGA, PGM, PPM, PFM or .npy)"),
        path);
}

} // namespace

Image as_picture(Decoded file, const std::filesystem::path& name) {
    if (file.image.channels() == 2)
        fail_file(name, "holds flow, not an image");
    if (file.white != 0)
        stretch(file.image, static_cast<float>(file.white));
    return std::move(file.image);
}

std::pair<float, float> match_levels(Image& first, Image& second) {
    if (first.type() == SampleType::u8 && second.type() == SampleType::u8)
        return {1, 1};
    const auto whites = choose_whites(exposure_of(first), exposure_of(second));
    stretch(first, whites.first);
    stretch(second, whites.second);
    return {nominal_white(first.type()) / whites.first, nominal_white(second.type()) / whites.second};
}

Image read_picture(const std::filesystem::path& path) {
    return read_as(path, Purpose::picture);
}

Image read_picture_with_alpha(const std::filesystem::path& path) {
    return read_as(path, Purpose::picture_with_alpha);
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
