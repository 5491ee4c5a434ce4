// YUV4MPEG in a file or a pipe, as a source and as a sink.
#include "io/clip/sink.hpp"
#include "io/clip/y4m.hpp"
#include "io/codecs.hpp"

#include <algorithm>
#include <array>

namespace parallax::io {
namespace {

// Without the parameters that it may have.
constexpr std::string_view frame_line = "FRAME\n";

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
            const std::size_t step = header_.frame_bytes() + frame_line.size();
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

    /// This and `take_from_pipe` return nothing for a truncated frame.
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

class Y4mSink : public Sink {
public:
    Y4mSink(OutputFile& file, VideoFormat format) : file_(file), format_(std::move(format)) {}

    void accompany(const Soundtrack& soundtrack) override {
        for (const std::string& stream : soundtrack.streams)
            losses.push_back(stream + " is left out, as YUV4MPEG holds only pictures");
    }

    bool holds_times() const override { return false; }

    YuvFormat start(Size size) override {
        constexpr std::array depths{8, 9, 10, 12, 14, 16};
        if (is_hdr(format_))
            losses.emplace_back("the HDR colour tags are left out, as YUV4MPEG has no place for them");
        // YUV4MPEG cannot name its matrix, and readers then assume BT.601.
        const YuvFormat yuv{.matrix = YuvFormat::Matrix::bt601,
                            .full_range = format_.full_range,
                            .bits = *std::ranges::lower_bound(depths, format_.bits),
                            .subsampling = subsampling_of(format_)};
        header_ = encode_y4m_header({size, yuv}, format_);
        return yuv;
    }

    void write(std::string_view planes, double) override {
        file_.write(std::exchange(header_, {}).append(frame_line));
        file_.write(planes);
    }

    void finish() override {}

private:
    OutputFile& file_;
    VideoFormat format_;
    /// Until it is written.
    std::string header_;
};

} // namespace

std::unique_ptr<Source> open_y4m(std::shared_ptr<ByteStream> input, ClipReader::Colour colour) {
    return std::make_unique<Y4mVideo>(std::move(input), colour);
}

std::unique_ptr<Sink> encode_y4m(OutputFile& file, const VideoFormat& format) {
    return std::make_unique<Y4mSink>(file, format);
}

} // namespace parallax::io
