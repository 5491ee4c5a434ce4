#include "io/codecs.hpp"
#include "io/samples.hpp"

namespace parallax::io {

// An EXIF block is a TIFF header and a directory of 12-byte entries: tag, type, count, value.
int exif_orientation(std::string_view exif) {
    constexpr std::uint16_t orientation_tag = 0x112;
    constexpr std::size_t entry_bytes = 12;
    // Some writers put the label of JPEG's block into other formats too.
    if (exif.starts_with("Exif"))
        exif.remove_prefix(std::min<std::size_t>(exif.size(), 6));
    if (exif.size() < 8)
        return 1;
    const std::endian order = exif.starts_with("II") ? std::endian::little : std::endian::big;
    const std::size_t directory = load<std::uint32_t>(exif, 4, order);
    if (directory + 2 > exif.size())
        return 1;
    const std::string_view entries =
        exif.substr(directory + 2, entry_bytes * load<std::uint16_t>(exif, directory, order));
    for (std::size_t at = 0; at + entry_bytes <= entries.size(); at += entry_bytes)
        if (load<std::uint16_t>(entries, at, order) == orientation_tag)
            return load<std::uint16_t>(entries, at + 8, order);
    return 1;
}

Image upright(Image image, int orientation) {
    if (orientation < 2 || orientation > 8)
        return image;
    // Of the stored picture's axes.
    const bool transposed = orientation >= 5;
    const bool mirror_x = orientation == 2 || orientation == 3 || orientation == 7 || orientation == 8;
    const bool mirror_y = orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;

    const auto [width, height] = image.size();
    Image result(transposed ? Size{height, width} : image.size(), image.channels(), image.type());
    const std::size_t pixel_bytes = row_bytes(image) / width;
    const std::byte* source = image.bytes().data();
    for (int y = 0; y < height; ++y)
        for (int x = 0; x < width; ++x, source += pixel_bytes) {
            const std::size_t column = mirror_x ? width - 1 - x : x;
            const std::size_t row = mirror_y ? height - 1 - y : y;
            const std::size_t target = transposed ? column * height + row : row * width + column;
            std::memcpy(&result.bytes()[target * pixel_bytes], source, pixel_bytes);
        }
    return result;
}

} // namespace parallax::io
