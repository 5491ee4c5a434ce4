#include "cli/clip_input.hpp"

#include "cli/mask_file.hpp"
#include "cli/report.hpp"
#include "common/text.hpp"

#include <algorithm>
#include <future>
#include <utility>

namespace parallax::tools {

namespace {

io::Frame resized(io::Frame frame, Size size) {
    frame.decode = [decode = frame.decode, size] { return resample_frame(decode(), size); };
    frame.load = [decode = frame.decode] { return loaded(decode()); };
    return frame;
}

/// Whoever looks at an opening frame before the job does shares its pixels, or its error, with the job.
FoundFrames loaded_once(FoundFrames frames) {
    for (io::Frame& frame : frames)
        frame.load = [once = std::async(std::launch::deferred, frame.load).share()] { return once.get(); };
    return frames;
}

} // namespace

std::vector<Picture> load(const FoundFrames& frames) {
    std::vector<Picture> pictures;
    for (const io::Frame& frame : frames) {
        pictures.push_back({frame.load(), frame.name});
        require_same_size(pictures[0].name, pictures[0].view.size, frame.name, pictures.back().view.size);
    }
    return pictures;
}

ClipInput::ClipInput(const std::vector<File>& sources, io::ClipReader::Colour colour,
                     std::size_t least_frames, io::ClipReader::Rotation rotation, std::optional<Size> size)
    : size_(size) {
    if (std::ranges::count(sources, "-", &File::path) > 1)
        refuse("standard input can be only one of the clips");
    for (const File& source : sources)
        readers_.emplace_back(source.path, colour, rotation);
    for (std::size_t i = 0; i < sources.size(); ++i)
        if (!readers_[i].doubt().empty())
            print_warning(join(sources[i].path, ": ", readers_[i].doubt()));
    if (readers_.size() > 1)
        require_partners(readers_[0].files(), readers_[1].files());
    if (const io::ClipReader& left = readers_.front(), &right = readers_.back();
        left.frame_count_is_exact() && right.frame_count_is_exact() &&
        left.frame_count() != right.frame_count())
        refuse("the clips differ in length: ", sources.front().path, " has ", left.frame_count().value_or(0),
               " frames and ", sources.back().path, " has ", right.frame_count().value_or(0));
    while (opening_.size() < least_frames)
        if (opening_.emplace_back(loaded_once(read({}))).empty())
            refuse(sources[0].path, opening_.size() == 1
                                        ? " has no frames"
                                        : " is a single frame; give a second one, or a clip");
}

std::vector<std::filesystem::path> ClipInput::files() const {
    std::vector<std::filesystem::path> all;
    for (const io::ClipReader& reader : readers_)
        all.insert(all.end(), reader.files().begin(), reader.files().end());
    return all;
}

bool ClipInput::reads_pictures() const {
    return std::ranges::any_of(readers_, [](const io::ClipReader& reader) {
        const File first{"", reader.files().front().string()};
        return reader.files().size() > 1 || first.has_extension(".tif") || first.has_extension(".tiff");
    });
}

void ClipInput::read_into(const Engine& engine) {
    for (io::ClipReader& reader : readers_)
        reader.set_allocator([engine](std::size_t bytes) { return engine.borrow(bytes); });
}

FoundFrames ClipInput::next(const std::stop_token& stop) {
    ++position_;
    if (opening_.empty())
        return read(stop);
    FoundFrames frames = std::move(opening_.front());
    opening_.pop_front();
    return frames;
}

void ClipInput::skip_to(std::size_t number) {
    for (; position_ < number && !opening_.empty(); ++position_)
        opening_.pop_front();
    if (std::exchange(position_, number) < number)
        for (io::ClipReader& reader : readers_)
            reader.seek(number);
}

FoundFrames ClipInput::read(const std::stop_token& stop) {
    FoundFrames frames;
    for (io::ClipReader& reader : readers_)
        if (std::optional<io::Frame> frame = reader.next(stop)) {
            if (!first_.load)
                first_ = *frame;
            frames.push_back(size_ ? resized(std::move(*frame), *size_) : std::move(*frame));
        }
    if (stop.stop_requested())
        return {};
    if (!frames.empty() && frames.size() < readers_.size())
        refuse("the clips differ in length: ", frames[0].name, " has no partner");
    return frames;
}

void ClipInput::warn_of_damage() const {
    for (const io::ClipReader& reader : readers_)
        if (!reader.damage().empty())
            print_warning(reader.damage());
}

} // namespace parallax::tools
