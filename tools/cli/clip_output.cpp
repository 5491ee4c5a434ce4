#include "cli/clip_output.hpp"

#include "common/text.hpp"

#include <sys/stat.h>

#include <algorithm>

namespace parallax::tools {

namespace fs = std::filesystem;

namespace {

void make_folder_for(const fs::path& file) {
    std::error_code error;
    if (fs::create_directories(fs::absolute(file).parent_path(), error); error)
        refuse(file.string(), ": cannot make its folder: ", error.message());
}

/// The colours of --picture are parallax's own, whatever the input's pixels meant.
io::VideoFormat for_own_colours(io::VideoFormat format) {
    format.primaries = io::VideoFormat().primaries;
    format.transfer = io::VideoFormat().transfer;
    if (format.matrix == io::VideoFormat::Matrix::bt2020)
        format.matrix = io::VideoFormat::Matrix::bt709;
    return format;
}

} // namespace

ClipOutput::ClipOutput(const Arguments& arguments, const std::vector<Output>& outputs,
                       std::vector<fs::path> inputs, const io::VideoFormat& format)
    : arguments_(arguments) {
    for (const std::string& calibration : arguments.list("--calibration"))
        inputs.emplace_back(calibration);
    for (const fs::path& input : inputs)
        if (const std::optional<FileIdentity> identity = identity_of(input))
            inputs_.insert(*identity);

    std::optional<fs::path> video;
    Arguments first_files = arguments;
    for (const auto& [option, content] : outputs) {
        if (!arguments.has(option))
            continue;
        const fs::path path = arguments.text(option);
        const bool may_be_video = content == io::Content::picture && !video;
        if (may_be_video && io::is_video_name(path)) {
            if (path != "-")
                protect_inputs(option, path);
            if (path != "-" && arguments.has("--frames") && arguments.has("--skip-existing"))
                refuse(path.string(), ": --skip-existing cannot tell which --frames a video holds; leave it "
                                      "out, and give each part's video its own name");
            video = path;
            arguments_.erase(option);
            first_files.erase(option);
        } else if (io::numbered(path.filename(), 0) && io::numbered(path, 0)) {
            numbered_.push_back(option);
            first_files.set(option, *io::numbered(path, 0));
        } else {
            refuse(option,
                   " gets a file for each frame of a clip, so its name needs one number, as in out/%06d",
                   io::is_video_name(path) ? "" : path.extension().string(),
                   may_be_video ? "; or name a video, such as out.mp4" : "");
        }
    }
    for (const std::string& option : numbered_)
        make_folder_for(first_files.text(option));
    check_files(first_files, {}, outputs);
    if (video && !may_skip(*video)) {
        make_folder_for(*video);
        video_.emplace(*video, arguments.has("--picture") ? for_own_colours(format) : format);
        video_path_ = *video;
    }
}

std::optional<ClipOutput::FileIdentity> ClipOutput::identity_of(const fs::path& path) {
    struct stat status {};
    if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode))
        return std::nullopt;
    return FileIdentity(status.st_dev, status.st_ino);
}

void ClipOutput::protect_inputs(const std::string& option, const fs::path& path) const {
    if (const std::optional<FileIdentity> identity = identity_of(path);
        identity && inputs_.contains(*identity))
        refuse(path.string(), ": ", option, " would overwrite an input");
}

bool ClipOutput::may_skip(const fs::path& path) const {
    return arguments_.has("--skip-existing") && path != "-" && identity_of(path);
}

Arguments ClipOutput::for_frame(std::size_t number) const {
    Arguments frame = arguments_;
    std::set<fs::path> taken;
    for (const std::string& option : numbered_) {
        const fs::path path = io::numbered(arguments_.text(option), number).value();
        protect_inputs(option, path);
        if (!taken.insert(path.lexically_normal()).second)
            refuse(path.string(), ": ", option, " would overwrite another output");
        if (may_skip(path))
            frame.erase(option);
        else
            frame.set(option, path);
    }
    return frame;
}

bool ClipOutput::is_done(std::size_t number) const {
    const Arguments frame = for_frame(number);
    return !video_ &&
           std::ranges::none_of(numbered_, [&](const std::string& option) { return frame.has(option); });
}

} // namespace parallax::tools
