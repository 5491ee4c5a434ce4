#include "imaging/frame_layout.hpp"

#include "core/arithmetic.hpp"
#include "core/fail.hpp"

#include <algorithm>
#include <cstring>

namespace parallax::imaging {
namespace {

// No GPU takes more, and sums of strides then stay far from overflowing.
constexpr int longest_side = 32768;
constexpr std::ptrdiff_t longest_stride = std::ptrdiff_t{1} << 46;
// Pixels that lie further apart than this many samples are gathered, since most of a row would be gaps.
constexpr std::ptrdiff_t widest_copied_step = 8;

std::intptr_t address_of(const void* pointer) {
    return reinterpret_cast<std::intptr_t>(pointer);
}

void validate(const FrameView& view) {
    if (view.size.width < 1 || view.size.height < 1 ||
        std::max(view.size.width, view.size.height) > longest_side)
        refuse("a frame must be from 1 to ", longest_side, " pixels a side, not ", view.size);
    if (!view.data)
        refuse("a frame's data is null");
    require_range("a frame's layout", static_cast<int>(view.layout), 0,
                  static_cast<int>(PixelLayout::vectors));
    require_range("a frame's format", static_cast<int>(view.format), 0, static_cast<int>(SampleFormat::f64));
    for (const auto& stride :
         {view.strides.row, view.strides.pixel, view.strides.channel, view.yuv.chroma_row_stride})
        require_range("a frame's stride", stride.value_or(0), -longest_stride, longest_stride);
    if (view.range && (is_yuv(view.layout) || view.layout == PixelLayout::vectors))
        refuse("YUV and vectors take no value range");
    if (view.range &&
        !(view.range->black < view.range->white && is_known(view.range->white - view.range->black)))
        refuse("a value range must be finite and rise, not run from ", view.range->black, " to ",
               view.range->white);
    if (view.layout == PixelLayout::vectors && view.format < SampleFormat::f16)
        refuse("vectors must be floats");
}

YuvFormat checked_yuv(const FrameView& view) {
    if (view.format > SampleFormat::u16)
        refuse("YUV must have samples of u8 or u16");
    if (view.strides.pixel || view.strides.channel)
        refuse("YUV takes strides for its rows alone");
    YuvFormat yuv = view.yuv;
    const int sample_bits = view.format == SampleFormat::u8 ? 8 : 16;
    // Ten bits taken for sixteen would be a black frame.
    if (yuv.bits == 0 && sample_bits == 16 && view.layout == PixelLayout::yuv)
        refuse("planar YUV in samples of u16 must say how many bits it has");
    yuv.bits = yuv.bits == 0 ? sample_bits : yuv.bits;
    require_range("the bits of a YUV sample", yuv.bits, 8, sample_bits);
    require_usual(yuv);
    require_range("YUV's cropped columns", yuv.cropped_columns, 0, std::max(yuv.subsampling.width - 1, 0));
    require_range("YUV's cropped rows", yuv.cropped_rows, 0, std::max(yuv.subsampling.height - 1, 0));
    return yuv;
}

void add_chroma(FrameLayout& layout, const YuvFormat& yuv, bool interleaved) {
    const Channel luma = layout.channels.front();
    if (luma.row_stride < 0 && (!yuv.u || (!yuv.v && !interleaved)))
        refuse("YUV with a negative row stride must say where U and V are");
    const std::ptrdiff_t step = interleaved ? 2 * luma.step : luma.step;
    const std::ptrdiff_t samples_apart =
        ceil_div(std::abs(luma.row_stride), luma.step * yuv.subsampling.width);
    Channel u{.size = {ceil_div(luma.size.width + yuv.cropped_columns, yuv.subsampling.width),
                       ceil_div(luma.size.height + yuv.cropped_rows, yuv.subsampling.height)},
              .start = yuv.u ? address_of(yuv.u) : luma.start + luma.row_stride * luma.size.height,
              .row_stride =
                  yuv.chroma_row_stride.value_or((luma.row_stride < 0 ? -step : step) * samples_apart),
              .step = step};
    Channel v = u;
    v.start = yuv.v ? address_of(yuv.v) : u.start + (interleaved ? luma.step : u.row_stride * u.size.height);
    layout.channels.insert(layout.channels.end(), {u, v});
}

} // namespace

void require_usual(const YuvFormat& yuv) {
    require_range("a YUV matrix", static_cast<int>(yuv.matrix), 0, static_cast<int>(YuvFormat::Matrix::fcc));
    const auto is_usual = [](int pixels) { return pixels == 1 || pixels == 2 || pixels == 4; };
    if (yuv.subsampling != Size() && !(is_usual(yuv.subsampling.width) && is_usual(yuv.subsampling.height)))
        refuse("YUV's subsampling must be 1, 2 or 4 each way, not ", yuv.subsampling);
}

ByteRange Channel::range(int first_row, int last_row, std::size_t sample_bytes) const {
    const std::ptrdiff_t across = step * (size.width - 1);
    const std::ptrdiff_t top = row_stride * first_row;
    const std::ptrdiff_t bottom = row_stride * last_row;
    return {start + std::min(top, bottom) + std::min<std::ptrdiff_t>(across, 0),
            start + std::max(top, bottom) + std::max<std::ptrdiff_t>(across, 0) +
                static_cast<std::ptrdiff_t>(sample_bytes)};
}

ByteRange FrameLayout::range() const {
    ByteRange all = range(channels.front());
    for (const Channel& channel : channels)
        all = {std::min(all.first, range(channel).first), std::max(all.end, range(channel).end)};
    return all;
}

bool FrameLayout::is_aligned() const {
    return std::ranges::all_of(channels, [&](const Channel& channel) {
        return (channel.start | channel.row_stride | channel.step) %
                   static_cast<std::ptrdiff_t>(bytes_of(format)) ==
               0;
    });
}

void FrameLayout::move_by(std::intptr_t bytes) {
    for (Channel& channel : channels)
        channel.start += bytes;
}

FrameLayout layout_of(const FrameView& view, Chroma chroma) {
    validate(view);
    const int stored = channels_of(view.layout);
    const auto sample = static_cast<std::ptrdiff_t>(bytes_of(view.format));
    const std::ptrdiff_t step = view.strides.pixel.value_or(stored * sample);
    const std::ptrdiff_t row_stride = view.strides.row.value_or(std::abs(step) * view.size.width);
    FrameLayout layout{view.size, view.format};
    for (int channel = 0; channel < std::min(stored, chroma == Chroma::with_alpha ? 4 : 3); ++channel)
        layout.channels.push_back({view.size,
                                   address_of(view.data) + channel * view.strides.channel.value_or(sample),
                                   row_stride, step});
    if (is_blue_first(view.layout))
        std::swap(layout.channels[0], layout.channels[2]);
    if (!is_yuv(view.layout))
        return layout;

    const YuvFormat& yuv = layout.yuv.emplace(checked_yuv(view));
    if (view.layout == PixelLayout::nv12)
        layout.padding_bits = 8 * static_cast<int>(sample) - yuv.bits;
    layout.unclipped = chroma == Chroma::unclipped;
    if (chroma != Chroma::not_needed && yuv.subsampling != Size())
        add_chroma(layout, yuv, view.layout == PixelLayout::nv12);
    return layout;
}

std::size_t HostCopy::Plane::row_bytes() const {
    return pixel_bytes + (source.size.width - 1) * (gathered ? pixel_bytes : std::abs(source.step));
}

void HostCopy::Plane::copy_row(std::size_t row, std::byte* buffer) const {
    std::byte* target = buffer + offset + row * row_bytes();
    const auto y = static_cast<int>(row);
    const auto at = [](std::intptr_t address) { return reinterpret_cast<const std::byte*>(address); };
    if (!gathered) {
        std::memcpy(target, at(source.range(y, y, 0).first), row_bytes());
        return;
    }
    for (int x = 0; x < source.size.width; ++x, target += pixel_bytes)
        std::memcpy(target, at(source.start + y * source.row_stride + x * source.step), pixel_bytes);
}

HostCopy::HostCopy(const FrameLayout& source) : layout_(source) {
    const auto sample = static_cast<std::ptrdiff_t>(bytes_of(source.format));
    std::vector<Channel*> by_address;
    for (Channel& channel : layout_.channels)
        by_address.push_back(&channel);
    std::ranges::sort(by_address, {}, &Channel::start);

    for (auto first = by_address.begin(); first != by_address.end();) {
        const Channel lead = **first;
        const auto end = std::find_if(first, by_address.end(), [&](const Channel* other) {
            const std::ptrdiff_t distance = other->start - lead.start;
            return other->size != lead.size || other->row_stride != lead.row_stride ||
                   other->step != lead.step || distance >= 4 * sample || distance % sample != 0;
        });
        const Plane& plane = planes_.emplace_back(
            Plane{.source = lead,
                  .pixel_bytes = static_cast<std::size_t>(end[-1]->start - lead.start + sample),
                  .gathered = lead.step % sample != 0 || std::abs(lead.step) > widest_copied_step * sample,
                  .offset = bytes_});
        // A mirrored row is copied as it lies, so its first pixel comes last.
        const std::ptrdiff_t origin = plane.gathered ? lead.start : lead.range(0, 0, 0).first;
        for (; first != end; ++first)
            **first = {lead.size, static_cast<std::intptr_t>(bytes_) + (*first)->start - origin,
                       static_cast<std::ptrdiff_t>(plane.row_bytes()),
                       plane.gathered ? static_cast<std::ptrdiff_t>(plane.pixel_bytes) : lead.step};
        bytes_ += plane.row_bytes() * lead.size.height;
    }
}

void HostCopy::run(CopyThreads& threads, std::byte* buffer) const {
    for (const Plane& plane : planes_)
        threads.for_rows(plane.source.size.height, plane.row_bytes(),
                         [&](std::size_t first, std::size_t end) {
                             for (std::size_t row = first; row < end; ++row)
                                 plane.copy_row(row, buffer);
                         });
}

} // namespace parallax::imaging
