#include "cli/mask_file.hpp"

#include "cli/files.hpp"
#include "cli/report.hpp"
#include "common/resize.hpp"
#include "common/samples.hpp"
#include "common/text.hpp"

#include <algorithm>

namespace parallax::tools {
namespace {

constexpr int alpha = 3;

Image mask_where(Size size, const auto& is_inside) {
    Image mask(size, 1, SampleType::u8);
    auto sample = mask.samples<std::uint8_t>().begin();
    for (int y = 0; y < size.height; ++y)
        for (int x = 0; x < size.width; ++x)
            *sample++ = is_inside(x, y) ? 255 : 0;
    return mask;
}

} // namespace

Image read_mask(const File& file) {
    const Image picture = io::read_picture_with_alpha(file.path);
    Image mask = mask_where(picture.size(), [&](int x, int y) {
        const auto has = [&](int channel) { return std::abs(sample_of(picture, x, y, channel)) > 0; };
        return (has(0) || (picture.channels() > 1 && (has(1) || has(2)))) &&
               (picture.channels() <= alpha || has(alpha));
    });
    if (std::ranges::max(mask.samples<std::uint8_t>()) == 0)
        refuse(file.path, ": every pixel is black or transparent, so ", file.flag,
               " would leave out everything");
    return mask;
}

void warn_of_mask(const File& file, const Image& mask) {
    warn_of_further_frames(file);
    if (std::ranges::min(mask.samples<std::uint8_t>()) > 0)
        print_warning(
            join(file.path, ": no pixel is black or transparent, so ", file.flag, " leaves out nothing"));
}

Image resample_mask(const Image& mask, Size size) {
    const Image shares = resample(mask, size);
    return mask_where(size, [&](int x, int y) { return shares.at<std::uint8_t>(x, y) > 127; });
}

Image resample_frame(const Image& frame, Size size) {
    Image result = resample(frame, size);
    if (frame.channels() <= alpha)
        return result;
    const Image mask = resample_mask(
        mask_where(frame.size(), [&](int x, int y) { return sample_of(frame, x, y, alpha) > 0; }), size);
    const std::size_t sample_bytes = result.bytes().size() / size.area() / result.channels();
    for (std::size_t pixel = 0; pixel < size.area(); ++pixel)
        if (mask.samples<std::uint8_t>()[pixel] == 0)
            std::ranges::fill(result.bytes().subspan((4 * pixel + alpha) * sample_bytes, sample_bytes),
                              std::byte{});
    return result;
}

} // namespace parallax::tools
