// Where each sample of a frame lies, whatever its layout, and copying just those.
#pragma once

#include "os/copy_threads.hpp"

#include <parallax/frame.hpp>

#include <cstdint>
#include <optional>
#include <vector>

namespace parallax::imaging {

/// Addresses, or offsets into a buffer.
struct ByteRange {
    std::intptr_t first = 0;
    std::intptr_t end = 0;

    std::size_t bytes() const { return static_cast<std::size_t>(end - first); }
};

/// The samples of one channel: (x, y) is at `start` + y `row_stride` + x `step`, in bytes.
struct Channel {
    Size size;
    std::intptr_t start = 0;
    std::ptrdiff_t row_stride = 0;
    std::ptrdiff_t step = 0;

    /// From the lowest sample of these rows to the end of the highest.
    ByteRange range(int first_row, int last_row, std::size_t sample_bytes) const;
};

struct FrameLayout {
    Size size;
    SampleFormat format = SampleFormat::u8;
    /// Grey; u and v; R, G and B, with alpha if it is wanted; or Y, with U and V if they are wanted.
    std::vector<Channel> channels;
    /// With `bits` filled in.
    std::optional<YuvFormat> yuv;
    /// The unused low bits of a YUV sample.
    int padding_bits = 0;
    /// Whether YUV becomes floats.
    bool unclipped = false;

    ByteRange range(const Channel& channel) const {
        return channel.range(0, channel.size.height - 1, bytes_of(format));
    }
    ByteRange range() const;
    /// Whether every sample lies at a multiple of its size, as shaders need.
    bool is_aligned() const;
    void move_by(std::intptr_t bytes);
};

/// Those that are interleaved in a pixel, so 1 for YUV.
constexpr int channels_of(PixelLayout layout) {
    using enum PixelLayout;
    return layout == rgba || layout == bgra ? 4
           : layout == rgb || layout == bgr ? 3
           : layout == vectors              ? 2
                                            : 1;
}

constexpr bool is_yuv(PixelLayout layout) {
    return layout == PixelLayout::nv12 || layout == PixelLayout::yuv;
}

constexpr bool is_blue_first(PixelLayout layout) {
    return layout == PixelLayout::bgr || layout == PixelLayout::bgra;
}

constexpr ValueRange nominal_range(SampleFormat format) {
    return {0, format == SampleFormat::u8 ? 255.0F : format == SampleFormat::u16 ? 65535.0F : 1.0F};
}

enum class Chroma {
    wanted,
    not_needed,
    /// YUV keeps what lies beyond RGB's black and white, and is not rounded, so that it can be had back
    /// exactly.
    unclipped,
    with_alpha
};

/// Refuses a matrix or a subsampling that is not known.
void require_usual(const YuvFormat& yuv);

/// With addresses for starts. Refuses a view that makes no sense.
FrameLayout layout_of(const FrameView& view, Chroma chroma);

/// A plan for copying a frame in host memory into one buffer, aligned, and without the gaps between rows.
class HostCopy {
public:
    explicit HostCopy(const FrameLayout& source);

    /// With offsets into the buffer for starts.
    const FrameLayout& layout() const { return layout_; }
    std::size_t bytes() const { return bytes_; }
    void run(CopyThreads& threads, std::byte* buffer) const;

private:
    /// Channels that are interleaved, and so are copied together.
    struct Plane {
        /// `start` is the lowest of theirs.
        Channel source;
        std::size_t pixel_bytes = 0;
        /// Pixel by pixel, since they lie far apart or are not aligned.
        bool gathered = false;
        std::size_t offset = 0;

        std::size_t row_bytes() const;
        void copy_row(std::size_t row, std::byte* buffer) const;
    };

    FrameLayout layout_;
    std::vector<Plane> planes_;
    std::size_t bytes_ = 0;
};

} // namespace parallax::imaging
