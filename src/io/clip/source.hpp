// What a ClipReader reads from: picture files, a TIFF's pages, YUV4MPEG, or a video that FFmpeg decodes.
#pragma once

#include "io/clip/byte_stream.hpp"

#include <parallax/clip.hpp>

#include <map>

namespace parallax::io {

/// What a video has beside its pictures.
struct Soundtrack {
    /// Empty for a pipe, which cannot be read a second time.
    std::filesystem::path file;
    /// For messages, as in "the sound (stream 1, aac)".
    std::vector<std::string> streams;
    std::map<std::string, std::string> tags;
    /// It counts frames at this rate, and is among the streams too.
    std::string timecode;
    double timecode_rate = 1;
    /// The time of frame 0 on the file's clock, in seconds.
    double first_frame = 0;
    /// For a part of the clip. Otherwise the sound may outlast the pictures.
    bool ends_with_pictures = false;
};

class Source {
public:
    virtual ~Source() = default;
    virtual std::optional<Frame> next(const std::stop_token& stop) = 0;
    virtual void seek(std::size_t number) = 0;

    /// At the format's rate.
    double even_time(std::size_t number) const {
        return static_cast<double>(number) * format.frame_rate.denominator / format.frame_rate.numerator;
    }

    /// The next frame, which is a picture.
    Frame picture_frame(std::string name, const std::function<Image()>& decode) {
        const auto load = [decode] {
            const auto picture = std::make_shared<const Image>(decode());
            return LoadedFrame{view_of(*picture), picture};
        };
        return {std::move(name), decode, load, even_time(position++), even_time(1)};
    }

    VideoFormat format;
    std::optional<std::size_t> frame_count;
    bool frame_count_is_exact = false;
    std::vector<std::filesystem::path> files;
    Soundtrack soundtrack;
    /// What no video made from the frames will have, a sentence each.
    std::vector<std::string> left_out;
    std::string doubt, damage;
    std::size_t position = 0;
    ClipReader::Allocator allocator;
};

struct ClipReader::State {
    std::unique_ptr<Source> source;
};

/// By default not initialised, so that it takes up memory only as bytes arrive.
std::shared_ptr<char> frame_memory(const ClipReader::Allocator& allocator, std::size_t bytes);

[[noreturn]] void refuse_interlaced(const std::string& name);

std::unique_ptr<Source> open_pages(const std::filesystem::path& path, ClipReader::Colour colour);
std::unique_ptr<Source> open_y4m(std::shared_ptr<ByteStream> input, ClipReader::Colour colour);
std::unique_ptr<Source> open_with_ffmpeg(const std::filesystem::path& path, std::shared_ptr<ByteStream> input,
                                         ClipReader::Colour colour, ClipReader::Rotation rotation);

} // namespace parallax::io
