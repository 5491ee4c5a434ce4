// Sequences of pictures, and video files. Link parallax::io.
//
// Ownership: a reader or writer owns its file; both are move-only.
// Threading: each on one thread at a time; Frames decode on any thread, any number at once. No GL context
// needed. Units, row order and errors: as io.hpp. Frames count from 0.
//
// A video other than YUV4MPEG needs FFmpeg's libraries, which are loaded when the first one is opened. That
// sets FFmpeg's log callback, to one that passes on to the default whatever is not about parallax's own
// files.
#pragma once

#include <parallax/frame.hpp>
#include <parallax/io.hpp>

#include <functional>
#include <memory>
#include <span>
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

/// Where chroma is sited, the rotation and HDR's metadata: what only passes from a reader to a writer.
struct VideoTags;

/// How a video is meant to be shown, so that one made from it can be shown alike.
struct VideoFormat {
    /// `unstated` is converted as BT.601, as ffmpeg does, and stays unstated in a file.
    enum class Matrix { unstated, bt601, bt709, bt2020, smpte240m, fcc };

    Ratio frame_rate{25, 1};
    Ratio pixel_aspect;
    Matrix matrix = Matrix::bt601;
    /// Chroma in every row, and not 4:2:0. Codecs for delivery, such as H.264, take 4:2:0 in place of 4:4:4.
    bool full_chroma = true;
    /// What the RGB values mean, as the code points of ITU-T H.273: 1 is BT.709, and 2 unstated. They are
    /// only passed on, and YUV4MPEG has no place for them.
    int primaries = 2;
    int transfer = 2;
    /// 8 to 16. An encoder takes the nearest depth that it has.
    int bits = 8;
    bool full_range = false;
    /// With `full_chroma`: 4:2:2 and not 4:4:4.
    bool half_width_chroma = false;
    std::shared_ptr<const VideoTags> tags;
};

/// How a video other than YUV4MPEG is compressed.
struct VideoEncoding {
    /// FFmpeg's name for a codec, such as h264, hevc, prores or ffv1, or for an encoder. By default it is the
    /// container's usual one, with HEVC in place of H.264 beyond 8 bits.
    std::string codec;
    /// From 1 to 100, the best; 70 by default. A lossless codec takes none.
    std::optional<int> quality;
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
    /// When it is shown, in seconds from frame 0, and for how long if it is the last.
    double time = 0;
    double duration = 0;
};

/// `name` with a number in place of its %d or %06d, and % in place of %%. Nothing unless it has just one.
PARALLAX_API std::optional<std::filesystem::path> numbered(const std::filesystem::path& name,
                                                           std::size_t number);
/// For the end of a message about a name with a number as in %4d, which is no pattern; else empty.
PARALLAX_API std::string pattern_hint(const std::filesystem::path& name);
/// Whether VideoWriter takes the name: .y4m, .mp4, .mkv, .mov, .avi, .webm, or "-" for standard output.
PARALLAX_API bool is_video_name(const std::filesystem::path& path);
/// Whether this is plainly several frames and not one picture: "-", a folder, a pattern or a video.
PARALLAX_API bool is_clip(const std::filesystem::path& source);
/// Whether a file that `read_picture` takes is a clip as well: a TIFF of several pages, or an animation.
PARALLAX_API bool has_further_frames(const std::filesystem::path& picture);
/// A folder's pictures or a pattern's files, as ClipReader takes them. For any other content, a folder's .flo
/// and .npy files too.
PARALLAX_API std::vector<std::filesystem::path> files_in(const std::filesystem::path& folder,
                                                         Content content = Content::picture);

/// The videos, the files with further frames and the folders of frames at any depth, in natural order. The
/// files that belong to none of them, unless hidden, are added to `passed_over`.
PARALLAX_API std::vector<std::filesystem::path> clips_below(const std::filesystem::path& folder,
                                                            std::vector<std::filesystem::path>& passed_over);

/// One .npy, straight from the array's memory. "-" is standard output, where arrays follow each other.
PARALLAX_API void write_array(const std::filesystem::path& path, const ResultArray& array);

/// One component of a flow, 0 for x or 1 for y, as an 8-bit grey .jpg or .png in which 0 is -`bound` and 255
/// is `bound`. Larger motion is clipped, and unknown motion is 128.
PARALLAX_API void write_flow_component(const std::filesystem::path& path, const Image& flow, int component,
                                       float bound);

class PARALLAX_API ClipReader {
public:
    enum class Colour {
        as_stored,
        /// Videos give grey frames, which is quicker. Pictures still come as they are.
        not_needed,
        /// Pictures keep their alpha.
        with_alpha
    };
    /// Of a video that says how it is to be turned or mirrored.
    enum class Rotation { upright, as_stored };
    using Allocator = std::function<std::shared_ptr<std::byte>(std::size_t bytes)>;

    /// A folder's pictures in natural order, the files of a numbered pattern, a TIFF's pages, or a video in a
    /// file, a pipe or ("-") standard input. A playlist may name only local files.
    explicit ClipReader(const std::filesystem::path& source, Colour colour = Colour::as_stored,
                        Rotation rotation = Rotation::upright);
    ClipReader(ClipReader&& other) noexcept;
    ClipReader& operator=(ClipReader&& other) noexcept;
    ~ClipReader();

    const VideoFormat& format() const;
    /// A pipe has none.
    std::optional<std::size_t> frame_count() const;
    /// True for pictures and a plain YUV4MPEG file. Another video's count is an estimate until its end has
    /// been read.
    bool frame_count_is_exact() const;
    /// The files that it reads.
    const std::vector<std::filesystem::path>& files() const;
    /// A sentence if their names, such as 1.2 and 1.10, could be put in another order, or if one
    /// of them has further frames; else empty.
    std::string doubt() const;

    /// What the clip has that pictures made of its frames lack, such as a video's sound, a sentence each.
    std::vector<std::string> losses_in_pictures() const;

    /// Where the planes of a video's further frames are read to, such as Engine::borrow. It is called by
    /// `next` and by Frame::load.
    void set_allocator(Allocator allocator);

    /// Nothing at the end, or once `stop` is requested while it waits for a pipe. Throws in place of a frame
    /// that is damaged, interlaced or of another size, and at the end of a video that is cut short.
    std::optional<Frame> next(const std::stop_token& stop = {});
    /// Makes this frame the next. It is the one that reading from the start gives, though most codecs are
    /// decoded only from the key frame before it. A pipe cannot go back.
    void seek(std::size_t number);
    /// FFmpeg's first complaint about a video whose frames it still took to be whole; else empty.
    std::string damage() const;

private:
    friend class VideoWriter;
    struct State;
    State& state() const;
    std::unique_ptr<State> state_;
};

/// The file appears when it is finished, or not at all.
class PARALLAX_API VideoWriter {
public:
    enum class Sound {
        /// Since the duration changes.
        left_out,
        copied,
        /// Only until the last frame ends, for a part of a clip.
        copied_in_part
    };

    /// Throws if the file cannot be written, or its encoder is missing.
    VideoWriter(const std::filesystem::path& path, const VideoFormat& format,
                const VideoEncoding& encoding = {});
    VideoWriter(VideoWriter&& other) noexcept;
    VideoWriter& operator=(VideoWriter&& other) noexcept;
    ~VideoWriter();

    /// Whether a file of this name can say how it is to be turned. Frames for any other should be upright.
    static bool holds_rotation(const std::filesystem::path& path);

    /// Before the first frame: the video is made from this clip, and gets its sound and subtitles or counts
    /// them among its losses.
    void accompany(const ClipReader& clip, Sound sound);

    /// The planes that frames of this size are stored in, for InterpolationOutputs::yuv. It fixes the size.
    YuvFormat planes_for(Size size);

    /// Grey or RGB, of the first frame's size. Frames are evenly spaced.
    void write(const Image& frame);
    /// In place of that, at a time in seconds. The video begins with its first frame, and its sound at that
    /// time of the clip.
    void write_at(double time, const Image& frame);
    /// The same, for planes as `planes_for` has them.
    void write_planes_at(double time, std::span<const std::byte> planes);

    /// What the file cannot hold, a sentence each. Most is known by the first frame.
    std::vector<std::string> losses() const;
    void finish();

private:
    struct State;
    State& state() const;
    std::unique_ptr<State> state_;
};

/// A TIFF with a page for each picture, of any samples. The file appears when it is finished, or not at all.
class PARALLAX_API PageWriter {
public:
    /// It is a BigTIFF, which fewer programs read, if `most_pages` like the first could pass 4 GiB.
    PageWriter(const std::filesystem::path& path, std::optional<std::size_t> most_pages);
    PageWriter(PageWriter&& other) noexcept;
    PageWriter& operator=(PageWriter&& other) noexcept;
    ~PageWriter();

    void write(const Image& picture);
    void finish();

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace parallax::io
