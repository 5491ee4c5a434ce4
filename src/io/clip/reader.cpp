#include <parallax/clip.hpp>

#include "io/clip/names.hpp"
#include "io/clip/source.hpp"
#include "io/clip/y4m.hpp"
#include "io/codecs.hpp"

namespace parallax::io {
namespace {

namespace fs = std::filesystem;

class PictureFiles : public Source {
public:
    PictureFiles(Listing listing, ClipReader::Colour colour)
        : read_(colour == ClipReader::Colour::with_alpha ? read_picture_with_alpha : read_picture) {
        files = std::move(listing.files);
        doubt = std::move(listing.doubt);
        frame_count = files.size();
        frame_count_is_exact = true;
    }

    std::optional<Frame> next(const std::stop_token&) override {
        if (position >= files.size())
            return std::nullopt;
        const double time = even_time(position);
        const fs::path& path = files[position++];
        const auto load = [path, read = read_] {
            const auto picture = std::make_shared<const Image>(read(path));
            return LoadedFrame{view_of(*picture), picture};
        };
        return Frame{path.string(), [path, read = read_] { return read(path); }, load, time, even_time(1)};
    }

    void seek(std::size_t number) override { position = number; }

private:
    Image (*read_)(const fs::path&);
};

/// YUV4MPEG, in a file or a pipe.
class Y4mVideo : public Source {
public:
    Y4mVideo(std::shared_ptr<ByteStream> input, ClipReader::Colour colour) : input_(std::move(input)) {
        const std::string line = input_->read_line({});
        try {
            header_ = parse_y4m_header(std::string_view(line).substr(0, line.find('\n')));
            if (!line.ends_with('\n'))
                malformed("it is truncated");
        } catch (const Error& error) {
            fail_file(input_->name(), "cannot read this as YUV4MPEG: ", error.what());
        }
        if (header_.is_interlaced)
            refuse_interlaced(input_->name());
        format = header_.format;
        needed_ = header_.planes.needed_for(colour);
        if (const std::optional<std::size_t> size = input_->file_size()) {
            first_byte_ = line.size();
            const std::size_t step = header_.frame_bytes() + std::size("FRAME");
            frame_count = (*size - first_byte_) / step;
            frame_count_is_exact = (*size - first_byte_) % step == 0;
        }
    }

    std::optional<Frame> next(const std::stop_token& stop) override {
        std::optional<Frame> frame = read_frame(stop);
        while (frame && position <= wanted_)
            frame = read_frame(stop);
        return frame;
    }

    void seek(std::size_t number) override {
        wanted_ = number;
        if (number < position) {
            input_->rewind_to(first_byte_);
            position = 0;
        }
    }

private:
    /// Gives as much of a frame as the colour needs.
    using Samples = std::function<std::shared_ptr<char>()>;

    std::optional<Frame> read_frame(const std::stop_token& stop) {
        const std::string name = concat("frame ", position, " of ", input_->name());
        const std::string line = input_->read_line(stop);
        if (line.empty() || stop.stop_requested())
            return std::nullopt;
        if (!line.starts_with("FRAME") || !line.ends_with('\n'))
            fail_file(name, "it is damaged or truncated: its first line is not FRAME");
        const Samples samples = input_->file_size() ? leave_in_file(name) : take_from_pipe(stop);
        if (stop.stop_requested())
            return std::nullopt;
        if (!samples)
            fail_file(name, "it is truncated");
        const auto load = [samples, planes = needed_] {
            const std::shared_ptr<char> memory = samples();
            return LoadedFrame{planes.view(memory.get()), memory};
        };
        return Frame{name, [samples, planes = needed_] { return planes.decode(samples().get()); }, load,
                     even_time(position++), even_time(1)};
    }

    /// Both are empty if the frame is not all there.
    Samples leave_in_file(const std::string& name) const {
        const std::optional<std::size_t> offset = input_->skip(header_.frame_bytes());
        if (!offset)
            return {};
        return [name, at = *offset, input = input_, allocator = allocator, bytes = needed_.bytes()] {
            std::shared_ptr<char> samples = frame_memory(allocator, bytes);
            if (!input->read_at(at, {samples.get(), bytes}))
                fail_file(name, "it cannot be read in full");
            return samples;
        };
    }

    Samples take_from_pipe(const std::stop_token& stop) const {
        const std::size_t bytes = header_.frame_bytes();
        const std::shared_ptr<char> samples = frame_memory(allocator, bytes);
        if (input_->read({samples.get(), bytes}, stop) < bytes)
            return {};
        return [samples] { return std::shared_ptr(samples); };
    }

    std::shared_ptr<ByteStream> input_;
    Y4mHeader header_;
    Planes needed_;
    std::size_t first_byte_ = 0;
    std::size_t wanted_ = 0;
};

std::unique_ptr<Source> open_video(const fs::path& path, ClipReader::Colour colour,
                                   ClipReader::Rotation rotation) {
    auto input = std::make_shared<ByteStream>(path);
    const std::string_view head = input->peek(y4m_signature.size());
    if (head.empty())
        fail_file(input->name(), "there are no frames in it");
    std::unique_ptr<Source> video = y4m_signature.starts_with(head)
                                        ? std::make_unique<Y4mVideo>(std::move(input), colour)
                                        : open_with_ffmpeg(path, std::move(input), colour, rotation);
    video->files = {path == "-" ? "/dev/stdin" : path};
    return video;
}

std::unique_ptr<Source> open_source(const fs::path& source, ClipReader::Colour colour,
                                    ClipReader::Rotation rotation) {
    std::error_code error;
    const fs::file_status status = fs::status(source, error);
    if (source == "-" || fs::is_fifo(status))
        return open_video(source, colour, rotation);
    if (fs::is_directory(status))
        return std::make_unique<PictureFiles>(list_folder(source, Content::picture), colour);
    if (!fs::exists(status) && numbered(source, 0))
        return std::make_unique<PictureFiles>(Listing{files_of_pattern(source)}, colour);
    if (error)
        fail_file(source, "cannot read: ", error.message(), pattern_hint(source));
    const std::string_view kind = format_name(head_of(source));
    if (kind == "TIFF")
        return open_pages(source, colour);
    if (!kind.empty() && kind != "GIF" && !is_motion_jpeg(source))
        return std::make_unique<PictureFiles>(Listing{{source}}, colour);
    return open_video(source, colour, rotation);
}

} // namespace

std::shared_ptr<char> frame_memory(const ClipReader::Allocator& allocator, std::size_t bytes) {
    if (allocator)
        return std::reinterpret_pointer_cast<char>(allocator(bytes));
    return {static_cast<char*>(operator new(bytes)), [](char* memory) { operator delete(memory); }};
}

void refuse_interlaced(const std::string& name) {
    fail_file(name,
              "it is interlaced, so each frame mixes two moments; deinterlace it first, as with ffmpeg's "
              "-vf bwdif, or with -vf setfield=prog if only its label is wrong");
}

ClipReader::ClipReader(const fs::path& source, Colour colour, Rotation rotation)
    : state_(std::make_unique<State>(State{open_source(source, colour, rotation)})) {}
ClipReader::ClipReader(ClipReader&&) noexcept = default;
ClipReader& ClipReader::operator=(ClipReader&&) noexcept = default;
ClipReader::~ClipReader() = default;

ClipReader::State& ClipReader::state() const {
    if (!state_)
        refuse("this ClipReader has been moved from");
    return *state_;
}

const VideoFormat& ClipReader::format() const {
    return state().source->format;
}

std::optional<std::size_t> ClipReader::frame_count() const {
    return state().source->frame_count;
}

bool ClipReader::frame_count_is_exact() const {
    return state().source->frame_count_is_exact;
}

const std::vector<fs::path>& ClipReader::files() const {
    return state().source->files;
}

std::string ClipReader::doubt() const {
    return state().source->doubt;
}

std::vector<std::string> ClipReader::losses_in_pictures() const {
    const Source& source = *state().source;
    std::vector<std::string> losses = source.left_out;
    for (const std::string& stream : source.soundtrack.streams)
        losses.push_back(stream + " is left out, as pictures cannot hold it");
    if (is_hdr(source.format))
        losses.emplace_back(
            "the pictures have the video's HDR code values, which are not linear, without its colour tags");
    return losses;
}

void ClipReader::set_allocator(Allocator allocator) {
    state().source->allocator = std::move(allocator);
}

std::optional<Frame> ClipReader::next(const std::stop_token& stop) {
    return state().source->next(stop);
}

void ClipReader::seek(std::size_t number) {
    state().source->seek(number);
}

std::string ClipReader::damage() const {
    return state().source->damage;
}

} // namespace parallax::io
