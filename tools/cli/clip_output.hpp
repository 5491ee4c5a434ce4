// The outputs of a job on a clip: numbered files, and at most one video.
#pragma once

#include "cli/files.hpp"

#include <parallax/clip.hpp>

#include <set>

namespace parallax::tools {

class ClipOutput {
public:
    /// Checks the outputs and makes their folders. Only an output for pictures can be a video.
    ClipOutput(const Arguments& arguments, const std::vector<Output>& outputs,
               std::vector<std::filesystem::path> inputs, const io::VideoFormat& format);

    /// The arguments as if only this frame's files had been asked for, less those that may be skipped.
    /// Refuses a file that is an input.
    Arguments for_frame(std::size_t number) const;
    /// Whether the frame leaves nothing to write.
    bool is_done(std::size_t number) const;

    /// Null if there is none to write.
    io::VideoWriter* video() { return video_ ? &*video_ : nullptr; }
    /// Empty if there is none to write.
    const std::filesystem::path& video_path() const { return video_path_; }

private:
    using FileIdentity = std::pair<std::uint64_t, std::uint64_t>;

    static std::optional<FileIdentity> identity_of(const std::filesystem::path& path);
    void protect_inputs(const std::string& option, const std::filesystem::path& path) const;
    bool may_skip(const std::filesystem::path& path) const;

    /// Without the video's option.
    Arguments arguments_;
    std::vector<std::string> numbered_;
    std::set<FileIdentity> inputs_;
    std::filesystem::path video_path_;
    std::optional<io::VideoWriter> video_;
};

} // namespace parallax::tools
