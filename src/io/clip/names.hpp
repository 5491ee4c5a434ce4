// Finding the files of a sequence.
#pragma once

#include <parallax/clip.hpp>

namespace parallax::io {

/// FFmpeg's name for the container that the extension stands for; empty if it is none that is written.
std::string_view container_of(const std::filesystem::path& path);

struct Listing {
    std::vector<std::filesystem::path> files;
    /// As ClipReader::doubt.
    std::string doubt;
};
/// Hidden files, backups and animated GIFs are left out.
Listing list_folder(const std::filesystem::path& folder, Content content);

/// From the lowest number that exists to the highest. Refuses a gap.
Listing list_pattern(const std::filesystem::path& pattern);

} // namespace parallax::io
