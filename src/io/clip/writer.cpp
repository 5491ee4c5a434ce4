#include <parallax/clip.hpp>
#include <parallax/engine.hpp>

#include "core/samples.hpp"
#include "io/clip/names.hpp"
#include "io/clip/planes.hpp"
#include "io/clip/sink.hpp"
#include "io/codecs.hpp"

#include <array>
#include <bit>

namespace parallax::io {
namespace {

void open_output(std::optional<OutputFile>& file, const std::filesystem::path& path) {
    if (path == "-") {
        os::File output = attempt("write", "standard output", os::File::standard_output);
        if (output.is_terminal())
            fail_file("standard output", "is a terminal; pipe it to a program or a file");
        file.emplace("standard output", std::move(output));
    } else {
        file.emplace(path);
    }
    file->file().widen_pipe();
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

void write_flow_component(const std::filesystem::path& path, const Image& flow, int component, float bound) {
    require_floats(flow, 2, "flow");
    require_range("the component", component, 0, 1);
    require_range("the bound", bound, 1e-3F, 1e6F);
    const std::string extension = extension_of(path);
    if (extension != ".jpg" && extension != ".jpeg" && extension != ".png")
        fail_file(path, "the extension for bounded flow must be .jpg or .png");
    Image grey(flow.size(), 1, SampleType::u8);
    const float* vector = flow.samples<float>().data();
    for (std::uint8_t& level : grey.samples<std::uint8_t>()) {
        const float motion = is_known(vector[component]) ? std::clamp(vector[component], -bound, bound) : 0;
        level = to_byte(0.5F + motion / (2 * bound));
        vector += 2;
    }
    write_whole(path, extension == ".png" ? encode_png(grey) : encode_jpeg(grey));
}

struct VideoWriter::State {
    std::filesystem::path path;
    Ratio frame_rate;
    std::optional<OutputFile> file;
    std::unique_ptr<Sink> sink;
    /// Known from the first frame on.
    std::optional<Planes> planes;
    std::size_t written = 0;
    double first_time = 0;
    double last_time = 0;
    bool has_lost_times = false;

    double period() const { return static_cast<double>(frame_rate.denominator) / frame_rate.numerator; }
    /// Of the next frame.
    double even_time() const { return first_time + static_cast<double>(written) * period(); }

    void write(std::string_view samples, double time) {
        require_range("a frame's time", time, 0.0, 1e12);
        if (written == 0)
            first_time = time;
        else if (time <= last_time)
            refuse("the times of a video's frames must rise, and ", time, " follows ", last_time);
        has_lost_times |= !sink->holds_times() && std::abs(time - even_time()) > period() / 2;
        sink->write(samples, sink->holds_times() ? time : even_time());
        last_time = time;
        ++written;
    }
};

VideoWriter::VideoWriter(const std::filesystem::path& path, const VideoFormat& format,
                         const VideoEncoding& encoding)
    : state_(std::make_unique<State>()) {
    if (!is_video_name(path))
        fail_file(path, "the extension for a video must be .mp4, .mkv, .mov, .avi, .webm or .y4m");
    for (const Ratio ratio : {format.frame_rate, format.pixel_aspect})
        if (ratio.numerator < 1 || ratio.denominator < 1)
            refuse("a video's frame rate and pixel aspect must be above 0");
    require_range("a video's bits", format.bits, 8, 16);
    require_range("a video's quality", encoding.quality.value_or(1), 1, 100);
    const bool is_y4m = container_of(path).empty();
    if (is_y4m && (!encoding.codec.empty() || encoding.quality))
        fail_file(path, "YUV4MPEG is not compressed, so it takes no codec or quality");
    state_->path = path;
    state_->frame_rate = format.frame_rate;
    open_output(state_->file, path);
    OutputFile& file = state_->file.value();
    state_->sink = is_y4m ? encode_y4m(file, format) : encode_with_ffmpeg(path, file, format, encoding);
}

VideoWriter::VideoWriter(VideoWriter&&) noexcept = default;
VideoWriter& VideoWriter::operator=(VideoWriter&&) noexcept = default;
VideoWriter::~VideoWriter() = default;

VideoWriter::State& VideoWriter::state() const {
    if (!state_)
        refuse("this VideoWriter has finished, or been moved from");
    return *state_;
}

bool VideoWriter::holds_rotation(const std::filesystem::path& path) {
    return container_of(path) == "mp4" || container_of(path) == "mov";
}

void VideoWriter::accompany(const ClipReader& clip, Sound sound) {
    State& self = state();
    if (self.written > 0)
        refuse("a video's sound must be named before its first frame");
    const Source& source = *clip.state().source;
    std::ranges::copy(source.left_out, std::back_inserter(self.sink->losses));
    Soundtrack soundtrack = source.soundtrack;
    soundtrack.ends_with_pictures = sound == Sound::copied_in_part;
    const bool keeps_duration = sound != Sound::left_out;
    if (!keeps_duration || soundtrack.file.empty()) {
        for (const std::string& stream : soundtrack.streams)
            self.sink->losses.push_back(
                concat(stream, " is left out, as ",
                       keeps_duration ? "it cannot be copied from a pipe" : "the duration changes"));
        soundtrack = {.tags = soundtrack.tags};
    }
    self.sink->accompany(soundtrack);
}

YuvFormat VideoWriter::planes_for(Size size) {
    State& self = state();
    if (!self.planes)
        self.planes = {checked_size(size.width, size.height), self.sink->start(size)};
    if (size != self.planes->size)
        fail_file(self.path, "a frame of ", size, " cannot follow those of ", self.planes->size);
    return self.planes->yuv;
}

void VideoWriter::write(const Image& frame) {
    write_at(state().even_time(), frame);
}

void VideoWriter::write_at(double time, const Image& frame) {
    State& self = state();
    require_picture(frame, "a video's frame");
    if (frame.type() == SampleType::f32)
        refuse("a video's frame must have 8 or 16 bits");
    self.write(Planes{frame.size(), planes_for(frame.size())}.encode(frame), time);
}

void VideoWriter::write_planes_at(double time, std::span<const std::byte> planes) {
    State& self = state();
    if (!self.planes || planes.size() != self.planes->bytes())
        refuse("a video's planes must be as planes_for has them");
    self.write({reinterpret_cast<const char*>(planes.data()), planes.size()}, time);
}

std::vector<std::string> VideoWriter::losses() const {
    std::vector<std::string> losses = state().sink->losses;
    if (state().has_lost_times)
        losses.emplace_back("the frames' uneven times are lost, as this format spaces them evenly");
    return losses;
}

void VideoWriter::finish() {
    const std::unique_ptr<State> state = std::move(state_);
    if (!state || state->written == 0)
        refuse("a video can be finished only once, and only if it has a frame");
    state->sink->finish();
    state->file.value().commit();
}

} // namespace parallax::io
