// What the commands that use the engine have in common, and running one on a single pair.
#pragma once

#include "cli/files.hpp"

namespace parallax::tools {

/// --device and --core-only.
FlagGroup device_flags();
EngineOptions chosen_device(const Arguments& arguments);
/// --timing and --timing-json.
FlagGroup timing_flags();

/// In place of a flag: the name of a clip that is one of many, for messages.
inline constexpr const char* clip_label = "NAME";
/// In an output's name, it stands for the name of the frame's own file without its extension.
inline constexpr std::string_view stem_placeholder = "{stem}";

struct Job {
    /// Leaves out the files that were not given.
    Job(const Arguments& arguments, std::vector<File> pictures_or_clips, std::vector<Output> results);

    /// Whether the output with this flag was asked for.
    bool writes(std::string_view flag) const;
    /// Refuses a job that has none of these outputs, and so would write no result.
    void require_any_of(const std::vector<std::string>& flags) const;
    /// As `check_files`, with the job's inputs and its outputs of text.
    void check(std::vector<Output> files) const;

    /// Checks the files, and opens the engine on another thread while `load` reads the inputs, since each
    /// takes a tenth of a second or more.
    Engine start(const std::function<void()>& load) const;
    /// Calls `compute`, prints its findings and saves its results. For timing it calls it again, when nothing
    /// is left to compile or allocate.
    void run(const std::function<Results(TimingDetail)>& compute) const;

    template <class Options>
    void save_options(const Options& options) const {
        if (saved_options)
            io::write_options(saved_options.path, options);
    }

    /// Empty unless it is one of many. It ends in a colon and a space.
    std::string label;
    std::vector<File> sources;
    /// Such as saved options and calibrations.
    std::vector<File> other_inputs;
    std::vector<Output> outputs;
    Encoding encoding;
    /// From --codec and --quality.
    io::VideoEncoding compression;
    EngineOptions device;
    bool print_timing;
    File timing_json, saved_options;
};

/// Warns of a software renderer that was not asked for.
Engine open_engine(const EngineOptions& options);

/// While it lives, every call of `open_engine` gives the same one.
class SharedEngine {
public:
    explicit SharedEngine(const EngineOptions& options);
    SharedEngine(const SharedEngine&) = delete;
    SharedEngine& operator=(const SharedEngine&) = delete;
    ~SharedEngine();

private:
    Engine engine_;
};

double median(std::vector<double> values);
/// Node by node, of trees of one shape.
Timing median(const std::vector<Timing>& trees);

} // namespace parallax::tools
