// The outputs of a job on a clip: numbered files, videos, stacks of pages, and arrays on standard output.
#pragma once

#include "cli/clip_input.hpp"
#include "cli/provenance.hpp"
#include "os/metadata.hpp"

#include <set>

namespace parallax::tools {

/// For the end of a message that refuses a name for a clip's pictures.
inline constexpr const char* or_name_a_video = "; or name a video: .mp4, .mov, .mkv, .webm, .avi or .y4m";

/// Whether it is one TIFF, for a page from each result.
bool is_stack(const Output& output);

/// Refuses a name that cannot take a result for each frame.
void require_clip_name(const Output& output);

class ClipOutput {
public:
    /// Checks the outputs and makes their folders.
    ClipOutput(const Job& job, bool skip_existing, Provenance provenance, const ClipInput& input,
               const io::VideoFormat& format, std::optional<std::size_t> most_results);

    /// The numbered files of one result, less those that may be skipped. Refuses a file that is an input.
    std::vector<Output> files_for(std::size_t number) const;
    /// Whether no result has anything to write.
    bool is_done() const { return videos.empty() && stacks.empty() && !piped_array && patterns_.empty(); }
    /// Whether the result leaves nothing to write.
    bool is_done(std::size_t number) const {
        return videos.empty() && stacks.empty() && !piped_array && files_for(number).empty();
    }

    /// Once it is written.
    void record_settings(const Output& output) const;

    struct Video {
        Output file;
        io::VideoWriter writer;
        /// Whether the results are its planes already, and no pictures.
        bool takes_planes = false;
        std::size_t losses_told = 0;

        /// Of those that have not been told yet.
        void warn_of_losses();
    };
    std::vector<Video> videos;
    struct Stack {
        Output file;
        io::PageWriter writer;
    };
    std::vector<Stack> stacks;
    Output piped_array;

private:
    void protect_inputs(const File& output) const;
    bool may_skip(const Output& output) const;

    Output file_of(Output pattern, std::size_t number) const;

    bool skip_existing_;
    Provenance provenance_;
    /// Of the frames' own files; empty for a video.
    std::vector<std::string> stems_;
    File saved_options_;
    std::vector<Output> patterns_;
    std::set<os::FileIdentity> inputs_;
};

} // namespace parallax::tools
