// The outputs of a job on a clip: numbered files, videos, and arrays on standard output.
#pragma once

#include "cli/job.hpp"

#include <set>

namespace parallax::tools {

class ClipOutput {
public:
    /// Checks the outputs and makes their folders. `frames` are the files that the clips are read from.
    ClipOutput(const Job& job, bool skip_existing, const std::vector<std::filesystem::path>& frames,
               const io::VideoFormat& format);

    /// The numbered files of one result, less those that may be skipped. Refuses a file that is an input.
    std::vector<Output> files_for(std::size_t number) const;
    /// Whether no result has anything to write.
    bool is_done() const { return videos.empty() && !piped_array && patterns_.empty(); }
    /// Whether the result leaves nothing to write.
    bool is_done(std::size_t number) const {
        return videos.empty() && !piped_array && files_for(number).empty();
    }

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
    Output piped_array;

private:
    using FileIdentity = std::pair<std::uint64_t, std::uint64_t>;

    static std::optional<FileIdentity> identity_of(const std::filesystem::path& path);
    void protect_inputs(const File& output) const;
    bool may_skip(const File& output) const;

    bool skip_existing_;
    File saved_options_;
    std::vector<Output> patterns_;
    std::set<FileIdentity> inputs_;
};

} // namespace parallax::tools
