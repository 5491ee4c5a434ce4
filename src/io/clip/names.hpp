// Finding the files of a sequence.
#pragma once

#include <parallax/clip.hpp>

namespace parallax::io {

/// The first bytes of a regular file; empty for anything else.
std::string head_of(const std::filesystem::path& path);

/// By its extension, since it begins as one picture does.
bool is_motion_jpeg(const std::filesystem::path& path);

/// FFmpeg's name for the container that the extension stands for; empty if it is none that is written.
std::string_view container_of(const std::filesystem::path& path);

struct Listing {
    std::vector<std::filesystem::path> files;
    /// As `sort_names` gives it.
    std::string doubt;
};
/// Hidden files and backups are left out.
Listing list_folder(const std::filesystem::path& folder, Content content);

/// From the lowest number that exists to the highest. Refuses a gap.
std::vector<std::filesystem::path> files_of_pattern(const std::filesystem::path& pattern);

} // namespace parallax::io
