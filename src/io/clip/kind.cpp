#include "io/clip/kind.hpp"

#include "io/clip/y4m.hpp"
#include "io/codecs.hpp"
#include "io/file.hpp"

#include <parallax/clip.hpp>

#include <algorithm>
#include <fstream>

namespace parallax::io {
namespace {

namespace fs = std::filesystem;

bool has_extension(const fs::path& path, std::initializer_list<std::string_view> extensions) {
    return std::ranges::count(extensions, extension_of(path)) > 0;
}

/// By its extension, since it begins as one picture does.
bool is_motion_jpeg(const fs::path& path) {
    return has_extension(path, {".mjpeg", ".mjpg"});
}

/// Of a TIFF whose first page is whole. A damaged one counts.
bool has_second_page(const fs::path& file) try {
    return tiff_pages(file, 2).size() > 1;
} catch (const Error&) {
    return true;
}

Kind kind_of_picture(const fs::path& file, std::string_view format) try {
    if (format == "TIFF")
        return !tiff_obstacle(file, 1).empty() || has_second_page(file) ? Kind::stack : Kind::picture;
    const auto is_animated = format == "GIF"    ? is_animated_gif
                             : format == "PNG"  ? is_animated_png
                             : format == "WebP" ? is_animated_webp
                                                : nullptr;
    return is_animated && is_animated(InputFile(file).bytes()) ? Kind::animation : Kind::picture;
} catch (const Error&) {
    // Reading it will say what is wrong.
    return Kind::picture;
}

} // namespace

std::string head_of(const fs::path& path) {
    if (std::error_code error; !fs::is_regular_file(path, error))
        return {};
    std::string head(16, '\0');
    head.resize(std::ifstream(path, std::ios::binary).read(head.data(), 16).gcount());
    return head;
}

bool has_picture_extension(const fs::path& path) {
    return has_extension(path, {".png", ".jpg", ".jpeg", ".tif", ".tiff", ".exr", ".webp", ".gif", ".tga",
                                ".bmp", ".pgm", ".ppm", ".pnm", ".pfm"});
}

bool has_video_extension(const fs::path& path) {
    return is_video_name(path) || is_motion_jpeg(path) ||
           has_extension(path, {".m4v",  ".mpg", ".mpeg", ".m1v", ".m2v",  ".vob",  ".ts",  ".mts",
                                ".m2ts", ".mxf", ".flv",  ".wmv", ".asf",  ".ogv",  ".3gp", ".nut",
                                ".dv",   ".ivf", ".h264", ".264", ".hevc", ".h265", ".265", ".apng"});
}

Kind kind_of(const fs::path& source) {
    std::error_code error;
    const fs::file_status status = fs::status(source, error);
    if (source == "-")
        return Kind::video;
    if (!fs::exists(status))
        return numbered(source, 0) ? Kind::pattern : Kind::missing;
    if (fs::is_directory(status))
        return Kind::folder;
    const std::string head = head_of(source);
    if (const std::string_view format = format_name(head); !format.empty() && !is_motion_jpeg(source))
        return kind_of_picture(source, format);
    if (head.starts_with(y4m_signature) || has_video_extension(source))
        return Kind::video;
    return has_extension(source, {".tga"}) ? Kind::picture : Kind::unknown;
}

Kind kind_of_frame(const fs::path& file, bool is_first) {
    return is_first || has_extension(file, {".tif", ".tiff", ".gif", ".webp"}) ? kind_of(file)
                                                                               : Kind::picture;
}

bool is_clip(const fs::path& source) {
    const Kind kind = kind_of(source);
    return kind == Kind::folder || kind == Kind::pattern || kind == Kind::video ||
           (kind == Kind::missing && is_video_name(source));
}

bool has_further_frames(const fs::path& picture) {
    const Kind kind = kind_of(picture);
    return kind == Kind::stack || kind == Kind::animation;
}

} // namespace parallax::io
