// Sequences of pictures, and video files. Link parallax::io.
//
// Ownership: a reader or writer owns its file, and the ffmpeg process if it needs one; both are move-only.
// Threading: each on one thread at a time; Frames decode on any thread, any number at once. No GL context
// needed. Units, row order and errors: as io.hpp. Frames count from 0.
#pragma once

#include <parallax/frame.hpp>
#include <parallax/io.hpp>

#include <functional>
#include <memory>
#include <stop_token>
#include <string>
#include <vector>

namespace parallax {
struct ResultArray;
}

namespace parallax::io {

struct Ratio {
    int numerator = 1;
    int denominator = 1;
};

/// How a video is meant to be shown, so that one made from it can be shown alike.
struct VideoFormat {
    /// `unstated` is converted as BT.601, as ffmpeg does, and stays unstated in a file.
    enum class Matrix { unstated, bt601, bt709, bt2020 };

    Ratio frame_rate{25, 1};
    Ratio pixel_aspect;
    Matrix matrix = Matrix::bt601;
    /// 4:4:4 and not 4:2:0, in YUV4MPEG.
    bool full_chroma = true;
    /// What the RGB values mean, as the code points of ITU-T H.273: 1 is BT.709, and 2 unstated. They are
    /// only passed on, and YUV4MPEG has no place for them.
    int primaries = 2;
    int transfer = 2;
};

/// A view for the engine, and what keeps its memory alive.
struct LoadedFrame {
    FrameView view;
    std::shared_ptr<const void> memory;
};

/// A frame that has been found, but whose pixels have cost nothing yet.
struct Frame {
    /// For messages: its file, or "frame 12 of clip.mp4".
    std::string name;
    /// As `read_picture`. It may outlive the reader.
    std::function<Image()> decode;
    /// The same, but a video's planes stay as they are stored, for the GPU to convert.
    std::function<LoadedFrame()> load;
};

/// `name` with a number in place of its %d or %06d, and % in place of %%. Nothing unless it has just one.
PARALLAX_API std::optional<std::filesystem::path> numbered(const std::filesystem::path& name,
                                                           std::size_t number);
/// Whether VideoWriter takes the name: .y4m, .mp4, .mkv, .mov, .avi, .webm, or "-" for standard output.
PARALLAX_API bool is_video_name(const std::filesystem::path& path);
/// Whether this is plainly several frames and not one picture: "-", a folder, a pattern or a video.
PARALLAX_API bool is_clip(const std::filesystem::path& source);
/// A folder's pictures, as ClipReader takes them. For any other content, its .flo and .npy files too.
PARALLAX_API std::vector<std::filesystem::path> files_in(const std::filesystem::path& folder,
                                                         Content content = Content::picture);

/// One .npy, straight from the array's memory. "-" is standard output, where arrays follow each other.
PARALLAX_API void write_array(const std::filesystem::path& path, const ResultArray& array);

class PARALLAX_API ClipReader {
public:
    enum class Colour {
        as_stored,
        /// Videos give grey frames, which is quicker. Pictures still come as they are.
        not_needed
    };
    using Allocator = std::function<std::shared_ptr<std::byte>(std::size_t bytes)>;

    /// A folder's pictures in natural order, the files of a numbered pattern, YUV4MPEG in a file, a pipe or
    /// ("-") standard input, or any other video through the ffmpeg program.
    explicit ClipReader(const std::filesystem::path& source, Colour colour = Colour::as_stored);
    ClipReader(ClipReader&& other) noexcept;
    ClipReader& operator=(ClipReader&& other) noexcept;
    ~ClipReader();

    const VideoFormat& format() const;
    /// A pipe has none.
    std::optional<std::size_t> frame_count() const;
    /// True for pictures and a plain YUV4MPEG file. Another video's count is an estimate.
    bool frame_count_is_exact() const;
    /// The files that it reads.
    const std::vector<std::filesystem::path>& files() const;

    /// Where the planes of a video's further frames are read to, such as Engine::borrow. It is called by
    /// `next` and by Frame::load.
    void set_allocator(Allocator allocator);

    /// Nothing at the end, or once `stop` is requested while it waits for a pipe. Throws at the end of a
    /// video that is damaged and shorter than it claims.
    std::optional<Frame> next(const std::stop_token& stop = {});
    /// ffmpeg's first complaint about a video that it went on to decode, and about where; else empty.
    std::string damage() const;

private:
    struct State;
    State& state() const;
    std::unique_ptr<State> state_;
};

/// 8-bit video without sound. The file appears when it is finished, or not at all.
class PARALLAX_API VideoWriter {
public:
    /// Throws if the file cannot be written, or needs ffmpeg and there is none.
    VideoWriter(const std::filesystem::path& path, const VideoFormat& format);
    VideoWriter(VideoWriter&& other) noexcept;
    VideoWriter& operator=(VideoWriter&& other) noexcept;
    ~VideoWriter();

    /// Grey or RGB, of the first frame's size.
    void write(const Image& frame);
    void finish();

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace parallax::io
