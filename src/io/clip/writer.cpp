#include <parallax/clip.hpp>
#include <parallax/engine.hpp>

#include "core/samples.hpp"
#include "io/clip/ffmpeg.hpp"
#include "io/clip/process.hpp"
#include "io/clip/y4m.hpp"
#include "io/codecs.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <bit>

namespace parallax::io {
namespace {

void open_output(std::optional<OutputFile>& file, const std::filesystem::path& path) {
    if (path != "-")
        file.emplace(path);
    else if (isatty(STDOUT_FILENO))
        fail_file("standard output", "is a terminal; pipe it to a program or a file");
    else
        file.emplace("standard output", Descriptor(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0)));
}

} // namespace

void write_array(const std::filesystem::path& path, const ResultArray& array) {
    if (!array)
        refuse("an array to write is empty");
    constexpr std::array types{"u1", "u2", "f2", "f4", "f8"};
    const std::string type = concat(std::endian::native == std::endian::little ? '<' : '>',
                                    types.at(static_cast<std::size_t>(array.format)));
    std::optional<OutputFile> file;
    open_output(file, path);
    file->write(encode_npy_header(type, array.size, array.channels, array.planar));
    file->write({reinterpret_cast<const char*>(array.bytes().data()), array.bytes().size()});
    file->commit();
}

struct VideoWriter::State {
    std::filesystem::path path;
    VideoFormat format;
    std::optional<OutputFile> file;
    std::optional<Process> ffmpeg;
    /// Known from the first frame on.
    std::optional<Y4mHeader> header;

    void start(Size size) {
        if (!container_of(path).empty()) {
            // Players want 4:2:0, which the encoders take only at even sizes.
            format.full_chroma = size.width % 2 != 0 || size.height % 2 != 0;
            ffmpeg.emplace(encoder_command(path, format), file->descriptor());
        } else {
            // YUV4MPEG cannot name its matrix, and readers then assume this one.
            format.matrix = VideoFormat::Matrix::bt601;
        }
        header = make_y4m_header(size, format);
        send(encode_y4m_header(*header));
    }

    void send(std::string_view bytes) {
        if (!ffmpeg)
            file->write(bytes);
        else if (!ffmpeg->send(bytes))
            finish_ffmpeg(false);
    }

    void finish_ffmpeg(bool took_everything) {
        // Some versions complain of a full disk and yet report success.
        if (!ffmpeg->finish() || !took_everything || !ffmpeg->complaint().empty())
            fail_file(path, "ffmpeg cannot write it: ", ffmpeg->failure());
    }
};

VideoWriter::VideoWriter(const std::filesystem::path& path, const VideoFormat& format)
    : state_(std::make_unique<State>()) {
    if (!is_video_name(path))
        fail_file(path, "the extension for a video must be .mp4, .mkv, .mov, .avi, .webm or .y4m");
    for (const Ratio ratio : {format.frame_rate, format.pixel_aspect})
        if (ratio.numerator < 1 || ratio.denominator < 1)
            refuse("a video's frame rate and pixel aspect must be above 0");
    if (!container_of(path).empty())
        require_ffmpeg(path);
    state_->path = path;
    state_->format = format;
    open_output(state_->file, path);
}

VideoWriter::VideoWriter(VideoWriter&&) noexcept = default;
VideoWriter& VideoWriter::operator=(VideoWriter&&) noexcept = default;
VideoWriter::~VideoWriter() = default;

void VideoWriter::write(const Image& frame) {
    if (!state_)
        refuse("this VideoWriter has finished, or been moved from");
    require_picture(frame, "a video's frame");
    if (frame.type() == SampleType::f32)
        refuse("a video's frame must have 8 or 16 bits");
    if (!state_->header)
        state_->start(frame.size());
    if (frame.size() != state_->header->size)
        fail_file(state_->path, "a frame of ", frame.size(), " cannot follow those of ",
                  state_->header->size);
    state_->send(encode_y4m_frame(*state_->header, frame));
}

void VideoWriter::finish() {
    const std::unique_ptr<State> state = std::move(state_);
    if (!state || !state->header)
        refuse("a video can be finished only once, and only if it has a frame");
    if (state->ffmpeg)
        state->finish_ffmpeg(true);
    state->file->commit();
}

} // namespace parallax::io
