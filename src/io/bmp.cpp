#include "io/codecs.hpp"
#include "io/samples.hpp"

#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#define STBI_ONLY_BMP
#define STBI_NO_STDIO
#define STBI_NO_LINEAR
#pragma GCC diagnostic ignored "-Wunused-function"
#include <stb_image.h>

#include <memory>

namespace parallax::io {
namespace {

// stb_image reads zeros past the end of a file, so the length is checked here.
void check_header(std::string_view bytes) {
    require_bytes(bytes.size(), 26);
    const bool os2 = load<std::uint32_t>(bytes, 14) == 12;
    require_bytes(bytes.size(), os2 ? 26 : 54);
    const std::int64_t width = os2 ? load<std::uint16_t>(bytes, 18) : load<std::int32_t>(bytes, 18);
    const std::int64_t height = os2 ? load<std::uint16_t>(bytes, 20) : load<std::int32_t>(bytes, 22);
    const Size size = checked_size(width, std::abs(height));
    const std::uint32_t compression = os2 ? 0 : load<std::uint32_t>(bytes, 30);
    if (compression != 0 && compression != 3)
        malformed("it is compressed; save it as PNG or as a plain BMP");
    const std::size_t bits = load<std::uint16_t>(bytes, os2 ? 24 : 28);
    const std::size_t stride = (size.width * bits + 31) / 32 * 4;
    require_bytes(bytes.size(), load<std::uint32_t>(bytes, 10) + stride * size.height);
}

} // namespace

Decoded decode_bmp(std::string_view bytes) {
    check_header(bytes);
    Size size;
    const auto length = static_cast<int>(std::min<std::size_t>(bytes.size(), INT_MAX));
    const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
        stbi_load_from_memory(reinterpret_cast<const stbi_uc*>(bytes.data()), length, &size.width,
                              &size.height, nullptr, 3),
        stbi_image_free);
    if (!pixels)
        malformed(stbi_failure_reason());
    Image image(size, 3, SampleType::u8);
    std::memcpy(image.bytes().data(), pixels.get(), image.bytes().size());
    return {std::move(image)};
}

} // namespace parallax::io
