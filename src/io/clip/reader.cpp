#include <parallax/clip.hpp>

#include "io/clip/ffmpeg.hpp"
#include "io/clip/names.hpp"
#include "io/clip/process.hpp"
#include "io/clip/y4m.hpp"
#include "io/codecs.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

namespace parallax::io {
namespace {

namespace fs = std::filesystem;

class Source {
public:
    virtual ~Source() = default;
    virtual std::optional<Frame> next(const std::stop_token& stop) = 0;

    VideoFormat format;
    std::optional<std::size_t> frame_count;
    bool frame_count_is_exact = false;
    std::vector<fs::path> files;
    std::string damage;
    std::size_t position = 0;
    ClipReader::Allocator allocator;
};

class PictureFiles : public Source {
public:
    explicit PictureFiles(std::vector<fs::path> paths) {
        files = std::move(paths);
        frame_count = files.size();
        frame_count_is_exact = true;
    }

    std::optional<Frame> next(const std::stop_token&) override {
        if (position == files.size())
            return std::nullopt;
        const fs::path& path = files[position++];
        const auto load = [path] {
            const auto picture = std::make_shared<const Image>(read_picture(path));
            return LoadedFrame{view_of(*picture), picture};
        };
        return Frame{path.string(), [path] { return read_picture(path); }, load};
    }
};

/// By default not initialised, so that it takes up memory only as bytes arrive.
std::shared_ptr<char> frame_memory(const ClipReader::Allocator& allocator, std::size_t bytes) {
    if (allocator)
        return std::reinterpret_pointer_cast<char>(allocator(bytes));
    return {static_cast<char*>(operator new(bytes)), [](char* memory) { operator delete(memory); }};
}

/// From a file, a pipe or ffmpeg.
class Y4mStream : public Source {
public:
    Y4mStream(const fs::path& path, bool through_ffmpeg, ClipReader::Colour colour)
        : name_(path == "-" ? "standard input" : path.string()), colour_(colour) {
        if (path == "-" && isatty(STDIN_FILENO))
            fail_file(name_, "is a terminal; pipe YUV4MPEG into it");
        files = {path == "-" ? "/dev/stdin" : path};
        VideoFacts facts;
        if (through_ffmpeg) {
            require_ffmpeg(path);
            facts = probe_video(path);
            ffmpeg_.emplace(decoder_command(path, facts));
        }
        input_ = std::make_shared<Descriptor>(ffmpeg_       ? fcntl(ffmpeg_->channel(), F_DUPFD_CLOEXEC, 0)
                                              : path == "-" ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                                            : open(path.c_str(), O_RDONLY | O_CLOEXEC));
        struct stat status {};
        if (!*input_ || fstat(input_->get(), &status) != 0)
            cannot("read", name_);
        read_header();
        header_.format.matrix = facts.matrix;
        format = header_.format;
        format.primaries = facts.primaries;
        format.transfer = facts.transfer;
        frame_count = facts.frame_count;
        if (S_ISREG(status.st_mode)) {
            file_bytes_ = status.st_size;
            const std::size_t body = status.st_size - lseek(input_->get(), 0, SEEK_CUR);
            const std::size_t step = header_.frame_bytes() + std::size("FRAME");
            frame_count = body / step;
            frame_count_is_exact = body % step == 0;
        }
    }

    std::optional<Frame> next(const std::stop_token& stop) override {
        const std::string name = concat("frame ", position, " of ", name_);
        const std::string line = read_line(stop);
        if (stop.stop_requested())
            return std::nullopt;
        if (line.empty()) {
            check_ffmpeg(name);
            check_length();
            return std::nullopt;
        }
        if (!line.starts_with("FRAME") || !line.ends_with('\n'))
            fail_file(name, "it is damaged or truncated: its first line is not FRAME");
        const Planes planes = file_bytes_ ? leave_in_file(name) : take_from_pipe(stop);
        if (stop.stop_requested())
            return std::nullopt;
        if (!planes) {
            check_ffmpeg(name);
            fail_file(name, "it is truncated");
        }
        note_damage();
        ++position;
        const auto decode = [planes, header = header_, colour = colour_] {
            return decode_y4m_frame(header, {planes().get(), header.bytes_needed(colour)}, colour);
        };
        const auto load = [planes, header = header_, colour = colour_] {
            const std::shared_ptr<char> memory = planes();
            return LoadedFrame{view_y4m_frame(header, memory.get(), colour), memory};
        };
        return Frame{name, decode, load};
    }

private:
    /// Gives as much of a frame as the colour needs.
    using Planes = std::function<std::shared_ptr<char>()>;

    /// Fewer than `count` only at the end, or when stopped.
    std::size_t read_bytes(char* target, std::size_t count, const std::stop_token& stop) const {
        constexpr int patience_ms = 100;
        std::size_t done = 0;
        while (done < count && !stop.stop_requested()) {
            if (pollfd wanted{input_->get(), POLLIN}; poll(&wanted, 1, patience_ms) <= 0)
                continue;
            const ssize_t got = read(input_->get(), target + done, count - done);
            if (got == 0)
                break;
            if (got < 0 && errno != EINTR && errno != EAGAIN)
                cannot("read", name_);
            done += std::max<ssize_t>(got, 0);
        }
        return done;
    }

    /// With its newline, if one comes soon enough.
    std::string read_line(const std::stop_token& stop) const {
        std::string line;
        for (char letter = 0; letter != '\n' && line.size() < 1024 && read_bytes(&letter, 1, stop) == 1;)
            line += letter;
        return line;
    }

    void read_header() {
        const std::string line = read_line({});
        if (line.empty()) {
            check_ffmpeg(name_);
            fail_file(name_, "there are no frames in it");
        }
        try {
            header_ = parse_y4m_header(std::string_view(line).substr(0, line.find('\n')));
            if (!line.ends_with('\n'))
                malformed("it is truncated");
        } catch (const Error& error) {
            fail_file(name_, "cannot read this ", ffmpeg_ ? "video: " : "as YUV4MPEG: ", error.what());
        }
    }

    /// Both are empty if the frame is not all there.
    Planes leave_in_file(const std::string& name) const {
        const auto whole = static_cast<off_t>(header_.frame_bytes());
        const off_t end = lseek(input_->get(), whole, SEEK_CUR);
        if (end < 0 || static_cast<std::size_t>(end) > file_bytes_)
            return {};
        return [=, input = input_, allocator = allocator, bytes = header_.bytes_needed(colour_)] {
            std::shared_ptr<char> planes = frame_memory(allocator, bytes);
            if (pread(input->get(), planes.get(), bytes, end - whole) != static_cast<ssize_t>(bytes))
                fail_file(name, "it cannot be read in full");
            return planes;
        };
    }

    Planes take_from_pipe(const std::stop_token& stop) const {
        const std::size_t bytes = header_.frame_bytes();
        const std::shared_ptr<char> planes = frame_memory(allocator, bytes);
        if (read_bytes(planes.get(), bytes, stop) < bytes)
            return {};
        return [planes] { return std::shared_ptr(planes); };
    }

    void note_damage() {
        if (ffmpeg_ && damage.empty() && !ffmpeg_->complaint().empty())
            damage =
                concat(name_, " is damaged at or soon after frame ", position, ": ", ffmpeg_->complaint());
    }

    void check_ffmpeg(const std::string& name) {
        if (ffmpeg_ && !ffmpeg_->finish())
            fail_file(name, "ffmpeg cannot read it: ", ffmpeg_->failure());
        note_damage();
    }

    /// ffmpeg reports success for a truncated file. The count alone, being an estimate, proves nothing.
    void check_length() const {
        if (ffmpeg_ && !damage.empty() && position < frame_count.value_or(0))
            fail_file(name_, "it is truncated or damaged: ",
                      position == 0 ? "no frame was read" : concat("the last frame read is ", position - 1),
                      ", of about ", frame_count.value_or(0), " frames: ", ffmpeg_->complaint());
    }

    std::string name_;
    ClipReader::Colour colour_;
    std::optional<Process> ffmpeg_;
    std::shared_ptr<Descriptor> input_;
    /// Only of a regular file.
    std::optional<std::size_t> file_bytes_;
    Y4mHeader header_;
};

std::unique_ptr<Source> open_source(const fs::path& source, ClipReader::Colour colour) {
    std::error_code error;
    const fs::file_status status = fs::status(source, error);
    if (source == "-" || fs::is_fifo(status))
        return std::make_unique<Y4mStream>(source, false, colour);
    if (fs::is_directory(status))
        return std::make_unique<PictureFiles>(files_in(source));
    if (!fs::exists(status) && numbered(source, 0))
        return std::make_unique<PictureFiles>(files_of_pattern(source));
    if (error)
        cannot("read", source, error.value());
    const std::string head = head_of(source);
    if (!format_name(head).empty() && format_name(head) != "GIF" && !is_motion_jpeg(source))
        return std::make_unique<PictureFiles>(std::vector{source});
    return std::make_unique<Y4mStream>(source, !head.empty() && !head.starts_with(y4m_signature), colour);
}

} // namespace

struct ClipReader::State {
    std::unique_ptr<Source> source;
};

ClipReader::ClipReader(const fs::path& source, Colour colour)
    : state_(std::make_unique<State>(State{open_source(source, colour)})) {}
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

void ClipReader::set_allocator(Allocator allocator) {
    state().source->allocator = std::move(allocator);
}

std::optional<Frame> ClipReader::next(const std::stop_token& stop) {
    return state().source->next(stop);
}

std::string ClipReader::damage() const {
    return state().source->damage;
}

} // namespace parallax::io
