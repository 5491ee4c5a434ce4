// File formats, between bytes in memory and images. A decoder checks the size before it allocates.
#pragma once

#include "core/fail.hpp"
#include "os/file.hpp"

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace parallax::io {

/// Samples as the file has them.
struct Decoded {
    Image image;
    /// The value of white, where the file states one that is not its sample type's; else 0.
    int white = 0;
};

/// What a file is read as. A picture with alpha is RGBA if the file has alpha, even where it is grey.
enum class Purpose { picture, picture_with_alpha, data };

/// By content, but for TGA, which has no signature. `wanted` completes the message "not ..." for a file of no
/// known format.
Decoded decode_file(const std::filesystem::path& path, Purpose purpose, std::string_view wanted);

/// Of bytes that have a `format_name`.
Decoded decode_bytes(std::string_view bytes, Purpose purpose = Purpose::picture);
/// The name of the format that the bytes begin like; empty if none.
std::string_view format_name(std::string_view bytes);

Decoded decode_bmp(std::string_view bytes, Purpose purpose);
Decoded decode_exr(std::string_view bytes, Purpose purpose);
Decoded decode_flo(std::string_view bytes);
Decoded decode_gif(std::string_view bytes, Purpose purpose);
Decoded decode_jpeg(std::string_view bytes);
Decoded decode_npy(std::string_view bytes, Purpose purpose);
Decoded decode_pfm(std::string_view bytes);
Decoded decode_png(std::string_view bytes, Purpose purpose);
Decoded decode_pnm(std::string_view bytes);
/// Through FFmpeg. The caller has checked the size.
Image decode_run_length_bmp(std::string_view bytes);
Decoded decode_tga(std::string_view bytes, Purpose purpose);
Decoded decode_tiff(std::string_view bytes, Purpose purpose);
Decoded decode_webp(std::string_view bytes, Purpose purpose);

/// Whether there is more than one frame.
bool is_animated_gif(std::string_view bytes);
bool is_animated_png(std::string_view bytes);
bool is_animated_webp(std::string_view bytes);

std::string encode_exr(const Image& picture);
/// In red and green, with y pointing up. Alpha is 0 where the flow is unknown.
std::string encode_exr_flow(const Image& flow);
/// With the file's white as its type's. Refuses flow.
Image as_picture(Decoded file, const std::filesystem::path& name);

/// Where a TIFF's pages are, up to `most` of them. Thumbnails and masks are left out.
std::vector<std::uint64_t> tiff_pages(const std::filesystem::path& path, std::size_t most = SIZE_MAX);
/// A sentence if the TIFF says that its pages, of which it has so many, are not its frames; else empty.
std::string tiff_obstacle(const std::filesystem::path& path, std::size_t pages);
Decoded decode_tiff_page(std::string_view bytes, std::uint64_t page, Purpose purpose);
/// Returns what appends a page to the file, which is whole after each. BigTIFF may pass 4 GiB.
std::function<void(const Image&)> start_tiff_pages(const os::File& file, bool is_big);

/// From 8-bit grey or RGB.
std::string encode_jpeg(const Image& picture);
std::string encode_flo(const Image& flow);
std::string encode_npy(const Image& values);
/// `type` is NumPy's, such as "<f4".
std::string encode_npy_header(std::string_view type, Size size, int channels, bool planar);
std::string encode_pfm(const Image& values);
std::string encode_png(const Image& picture);
std::string encode_ppm(const Image& picture);
std::string encode_tiff(const Image& picture);

/// `decode_file` puts the file's name before the message.
template <class... Parts>
[[noreturn]] void malformed(const Parts&... parts) {
    fail(Error::Kind::file, parts...);
}

/// Refuses a size outside the limits.
Size checked_size(std::int64_t width, std::int64_t height);

/// Refuses a file that has fewer bytes than its header implies.
void require_bytes(std::size_t held, std::size_t needed);

/// The most that deflate can expand its input by.
inline constexpr std::size_t max_deflate_ratio = 1032;
/// The same for LZW, whose longest string, of 4096 bytes, takes a 12-bit code.
inline constexpr std::size_t max_lzw_ratio = 4096 * 8 / 12;

/// The Orientation tag of an EXIF block, or 1 (upright) if it has none.
int exif_orientation(std::string_view exif);
/// Undoes a TIFF or EXIF orientation.
Image upright(Image image, int orientation);

} // namespace parallax::io
