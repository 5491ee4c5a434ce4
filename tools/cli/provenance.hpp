// The settings that an output was made with, so that a resumed job does not mix two kinds of result. They are
// an extended attribute of the file, which leaves its bytes and its folder as other programs expect them.
#pragma once

#include "cli/clip_input.hpp"
#include "cli/job.hpp"

namespace parallax::tools {

class Provenance {
public:
    Provenance() = default;
    /// From the flags that have a say in the results, and the contents of the files that they name.
    Provenance(const Arguments& arguments, const Job& job);

    /// Puts the options in place of their flags, so that it does not matter how they were spelt.
    template <class Options>
    void include(const Options& options) {
        for (const OptionInfo& option : option_schema<Options>())
            set("--" + option.key, "");
        set("--options", "");
        for (const auto& [key, text] : settings_of(options))
            set("--" + key, text);
    }
    /// A clip is known by its first frame, so that it may have grown, moved or come through a pipe.
    void include_sources(const std::vector<File>& sources, const FoundFrames& first_frames);
    /// An empty text leaves the flag out.
    void set(const std::string& flag, const std::string& text);

    /// Where the file system has no such attributes, this does nothing.
    void record(const Output& output) const;
    /// Refuses a file that was made with other settings. One that does not say passes.
    void require_of(const Output& output) const;

private:
    /// Without the flags that are about other outputs.
    Settings settings_for(const Output& output) const;

    Settings flags_;
};

} // namespace parallax::tools
