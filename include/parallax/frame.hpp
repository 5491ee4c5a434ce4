// Frames in the caller's memory, as the engine takes them.
//
// Ownership: a view's memory is read during the call that it is given to, unless it is from Engine::borrow.
// Threading: plain values.
// Units: strides are in bytes. Row order: `data` points to the first sample of row 0, and parallax never
// flips.
#pragma once

#include <parallax/export.hpp>
#include <parallax/image.hpp>

#include <cstddef>
#include <optional>
#include <utility>

namespace parallax {

enum class PixelLayout {
    grey,
    rgb,
    bgr,
    rgba, ///< Alpha is read only where a call says so.
    bgra,
    nv12,    ///< A plane of Y, then one of U and V in turn. With u16 samples it is P010 or P016.
    yuv,     ///< A plane each of Y, U and V.
    vectors, ///< u and v in pixels; for a flow, and not for a picture.
};

enum class SampleFormat { u8, u16, f16, f32, f64 };

constexpr std::size_t bytes_of(SampleFormat format) {
    return format == SampleFormat::u8    ? 1
           : format == SampleFormat::f32 ? 4
           : format == SampleFormat::f64 ? 8
                                         : 2;
}

/// From one row, pixel or channel to the next; any may be negative or 0. Those left out are tightly packed,
/// with the channels interleaved.
struct ByteStrides {
    std::optional<std::ptrdiff_t> row;
    std::optional<std::ptrdiff_t> pixel;
    std::optional<std::ptrdiff_t> channel;
};

/// The samples that stand for black and for white.
struct ValueRange {
    float black = 0;
    float white = 1;
    friend bool operator==(ValueRange, ValueRange) = default;
};

/// What the layouts nv12 and yuv need besides the plane of Y.
struct YuvFormat {
    enum class Matrix { bt601, bt709, bt2020, smpte240m, fcc };

    Matrix matrix = Matrix::bt601;
    /// Otherwise Y runs from 16 to 235, in 8 bits.
    bool full_range = false;
    /// 8 to 16: the low bits of a sample in yuv, and the high ones in nv12. 0 means all of them, but is
    /// refused for yuv in u16.
    int bits = 0;
    /// The pixels that share a sample of U and V: 1, 2 or 4 each way. 0x0 means that there is only Y.
    Size subsampling{2, 2};
    /// For a cropped frame: how many of the columns that share its first sample of U and V were cut off.
    int cropped_columns = 0;
    /// The first sample of each. By default each plane follows the one before, and in nv12 V follows U.
    const void* u = nullptr;
    const void* v = nullptr;
    /// By default it is in proportion to the stride of Y.
    std::optional<std::ptrdiff_t> chroma_row_stride;
    /// As `cropped_columns`.
    int cropped_rows = 0;
};

/// Says that memory is a CUDA device's. The engine uses it in order with the work on this stream.
struct CudaStream {
    int device = 0;
    /// A CUstream or cudaStream_t of the device's primary context; null is the default stream.
    void* handle = nullptr;
    friend bool operator==(CudaStream, CudaStream) = default;
};

struct FrameView {
    const void* data = nullptr;
    Size size;
    PixelLayout layout = PixelLayout::grey;
    SampleFormat format = SampleFormat::u8;
    ByteStrides strides;
    /// By default the engine finds it for each pair, as for 12 bits in 16 or floats that count to 255. 8-bit
    /// samples are taken to be at full range. YUV states its range in `yuv`.
    std::optional<ValueRange> range;
    YuvFormat yuv;
    std::optional<CudaStream> cuda;
};

/// The view does not keep the image alive.
PARALLAX_API FrameView view_of(const Image& image);

/// The left and the right half. Refuses an odd width.
PARALLAX_API std::pair<FrameView, FrameView> side_by_side(const FrameView& frame);
/// The upper and the lower half. Refuses an odd height.
PARALLAX_API std::pair<FrameView, FrameView> top_bottom(const FrameView& frame);

} // namespace parallax
