#include "cli/clip_output.hpp"

#include "cli/report.hpp"
#include "common/text.hpp"

#include <algorithm>

namespace parallax::tools {

namespace fs = std::filesystem;

namespace {

/// The colours of --picture are parallax's own, whatever the input's pixels meant.
io::VideoFormat for_own_colours(io::VideoFormat format) {
    format = {format.frame_rate, format.pixel_aspect, format.matrix, format.full_chroma};
    if (format.matrix == io::VideoFormat::Matrix::bt2020)
        format.matrix = io::VideoFormat::Matrix::bt709;
    return format;
}

/// Whether the files of a pattern would count as frames of `source`, in the next run or in another part of
/// this one.
bool joins_frames(const File& pattern, const fs::path& source) {
    constexpr std::size_t too_long_to_pad = 1'000'000'000;
    const fs::path output = pattern.path;
    std::error_code error;
    const fs::path folder = fs::absolute(output, error).parent_path();
    if (fs::exists(source, error))
        return !pattern.has_extension(".flo") && !pattern.has_extension(".npy") &&
               !pattern.has_extension(".ply") && fs::equivalent(folder, source, error);
    if (pattern.path.find(stem_placeholder) != std::string::npos)
        return false;
    return io::numbered(source.filename(), too_long_to_pad) ==
               io::numbered(output.filename(), too_long_to_pad) &&
           fs::equivalent(folder, fs::absolute(source, error).parent_path(), error);
}

std::optional<os::FileIdentity> identity_of(const fs::path& path) {
    return path == "-" ? std::nullopt : os::identity_of(path);
}

bool is_one_file(const Output& output) {
    return (output.content == io::Content::picture && io::is_video_name(output.path)) || is_stack(output);
}

bool has_stem(const Output& output) {
    return fs::path(output.path).filename().string().find(stem_placeholder) != std::string::npos;
}

std::vector<std::string> stems_of(const std::vector<fs::path>& frames) {
    std::vector<std::string> stems;
    std::set<std::string> taken;
    for (const fs::path& frame : frames)
        if (!taken.insert(stems.emplace_back(frame.stem().string())).second)
            refuse(frame.string(), ": another frame has the same name but for its extension, so ",
                   stem_placeholder, " cannot tell them apart");
    return stems;
}

} // namespace

bool is_stack(const Output& output) {
    return output.content == io::Content::picture &&
           (output.has_extension(".tif") || output.has_extension(".tiff")) && !has_stem(output) &&
           !io::numbered(output.path, 0);
}

void require_clip_name(const Output& output) {
    const fs::path path = output.path;
    if (!output.is_piped_array() && !is_one_file(output) && !output.is_discarded() && !has_stem(output) &&
        !(io::numbered(path.filename(), 0) && io::numbered(path, 0)))
        refuse(output.flag,
               " gets a file for each frame of a clip, so its name needs one number, as in out/%06d",
               io::is_video_name(path) ? "" : path.extension().string(),
               output.content == io::Content::picture ? or_name_a_video : "", io::pattern_hint(path));
}

ClipOutput::ClipOutput(const Job& job, bool skip_existing, Provenance provenance, const ClipInput& input,
                       const io::VideoFormat& format, std::optional<std::size_t> most_results)
    : skip_existing_(skip_existing), provenance_(std::move(provenance)), saved_options_(job.saved_options) {
    if (std::ranges::any_of(job.outputs, has_stem) && input.first_clip().files().size() > 1)
        stems_ = stems_of(input.first_clip().files());
    provenance_.include_sources(job.sources, input.opening(0));
    const auto add_input = [&](const fs::path& file) {
        if (const std::optional<os::FileIdentity> identity = identity_of(file))
            inputs_.insert(*identity);
    };
    std::ranges::for_each(input.files(), add_input);
    // It may replace the --options that it came from.
    protect_inputs(saved_options_);
    for (const File& other : job.other_inputs)
        add_input(other.path);

    std::vector<Output> first_files;
    std::vector<Output> video_files;
    for (const Output& output : job.outputs) {
        require_clip_name(output);
        if (output.is_piped_array()) {
            first_files.push_back(piped_array = output);
        } else if (is_one_file(output)) {
            protect_inputs(video_files.emplace_back(output));
        } else {
            for (const File& source : job.sources)
                if (joins_frames(output, source.path))
                    refuse(output.flag, " would put pictures among the input's frames in ", source.path,
                           "; choose another folder");
            first_files.push_back(file_of(patterns_.emplace_back(output), 0));
        }
    }
    for (const Output& file : first_files)
        make_folder_for(file.path);
    job.check(first_files);
    std::erase_if(video_files, [&](const Output& file) { return may_skip(file); });
    std::set<fs::path> taken;
    for (const Output& file : video_files)
        if (!taken.insert(fs::weakly_canonical(fs::absolute(file.path))).second)
            refuse(file.path, ": ", file.flag, " would overwrite another output");
    for (const Output& file : video_files) {
        make_folder_for(file.path);
        if (is_stack(file)) {
            stacks.push_back({file, {file.path, most_results}});
            continue;
        }
        videos.push_back({file,
                          {file.path, file.flag == "--picture" ? for_own_colours(format) : format,
                           file.is_compressed_video() ? job.compression : io::VideoEncoding()}});
    }
}

void ClipOutput::Video::warn_of_losses() {
    for (const std::vector<std::string> losses = writer.losses(); losses_told < losses.size(); ++losses_told)
        print_warning(join(file.path == "-" ? "standard output" : file.path, ": ", losses[losses_told]));
}

void ClipOutput::protect_inputs(const File& output) const {
    if (const std::optional<os::FileIdentity> identity = identity_of(output.path);
        identity && inputs_.contains(*identity))
        refuse(output.path, ": ", output.flag, " would overwrite an input");
}

bool ClipOutput::may_skip(const Output& output) const {
    // An empty file is what a power cut leaves.
    if (std::error_code error;
        !skip_existing_ || !identity_of(output.path) || fs::is_empty(output.path, error))
        return false;
    provenance_.require_of(output);
    return true;
}

void ClipOutput::record_settings(const Output& output) const {
    if (identity_of(output.path))
        provenance_.record(output);
}

Output ClipOutput::file_of(Output pattern, std::size_t number) const {
    const fs::path path = io::numbered(pattern.path, number).value_or(pattern.path);
    const std::string stem =
        number < stems_.size() ? stems_[number] : io::numbered("%06d", number).value().string();
    pattern.path = (path.parent_path() / replaced(path.filename().string(), stem_placeholder, stem)).string();
    return pattern;
}

std::vector<Output> ClipOutput::files_for(std::size_t number) const {
    std::vector<Output> files;
    std::set<fs::path> taken;
    for (const Output& pattern : patterns_) {
        const Output file = file_of(pattern, number);
        protect_inputs(file);
        if (!file.is_discarded() && !taken.insert(fs::path(file.path).lexically_normal()).second)
            refuse(file.path, ": ", file.flag, " would overwrite another output");
        if (saved_options_ && same_file(file.path, saved_options_.path))
            refuse(file.path, ": --save-options would overwrite the output ", file.flag);
        if (!may_skip(file))
            files.push_back(file);
    }
    return files;
}

} // namespace parallax::tools
