// What a name stands for. Whatever asks whether something is a clip asks here.
#pragma once

#include <filesystem>
#include <string>

namespace parallax::io {

enum class Kind {
    missing,
    folder,
    pattern,
    picture,
    /// A TIFF of several frames. Like an animation, it can also be read as the first of them.
    stack,
    /// A GIF, PNG or WebP of several frames.
    animation,
    /// By its signature or its extension.
    video,
    /// Such as a pipe. It may still turn out to be a video.
    unknown
};

Kind kind_of(const std::filesystem::path& source);

/// The first bytes of a regular file; empty for anything else.
std::string head_of(const std::filesystem::path& path);

bool has_picture_extension(const std::filesystem::path& path);
bool has_video_extension(const std::filesystem::path& path);

/// `kind_of` for a file among many pictures. To open each would take long, so the formats that are hardly
/// ever animated go by their extension, but for the first file.
Kind kind_of_frame(const std::filesystem::path& file, bool is_first);

} // namespace parallax::io
