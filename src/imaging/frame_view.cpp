#include "imaging/frame_layout.hpp"

#include "core/fail.hpp"

#include <array>

namespace parallax {
namespace {

FrameView crop(const FrameView& frame, int column, int row, Size size) {
    const imaging::FrameLayout layout = imaging::layout_of(frame, imaging::Chroma::wanted);
    const auto offset_of = [&](std::size_t index, int x, int y) {
        const imaging::Channel& channel = layout.channels[index];
        return y * channel.row_stride + x * channel.step;
    };
    FrameView part = frame;
    part.size = size;
    part.strides.row = layout.channels[0].row_stride;
    part.data = static_cast<const std::byte*>(frame.data) + offset_of(0, column, row);
    if (!layout.yuv || layout.channels.size() == 1)
        return part;
    const std::div_t across = std::div(column + frame.yuv.cropped_columns, frame.yuv.subsampling.width);
    const std::div_t down = std::div(row + frame.yuv.cropped_rows, frame.yuv.subsampling.height);
    const auto start_of = [&](std::size_t chroma) {
        return reinterpret_cast<const void*>(layout.channels[chroma].start +
                                             offset_of(chroma, across.quot, down.quot));
    };
    part.yuv.cropped_columns = across.rem;
    part.yuv.cropped_rows = down.rem;
    part.yuv.u = start_of(1);
    part.yuv.v = start_of(2);
    part.yuv.chroma_row_stride = layout.channels[1].row_stride;
    return part;
}

} // namespace

FrameView view_of(const Image& image) {
    if (image.empty())
        return {};
    constexpr std::array layouts{PixelLayout::grey, PixelLayout::vectors, PixelLayout::rgb,
                                 PixelLayout::rgba};
    constexpr std::array formats{SampleFormat::u8, SampleFormat::u16, SampleFormat::f32};
    return {image.bytes().data(), image.size(), layouts.at(image.channels() - 1),
            formats.at(static_cast<std::size_t>(image.type()))};
}

std::pair<FrameView, FrameView> side_by_side(const FrameView& frame) {
    if (frame.size.width % 2 != 0)
        refuse("the frame is ", frame.size, ", and an odd width cannot hold two views side by side");
    const Size half{frame.size.width / 2, frame.size.height};
    return {crop(frame, 0, 0, half), crop(frame, half.width, 0, half)};
}

std::pair<FrameView, FrameView> top_bottom(const FrameView& frame) {
    if (frame.size.height % 2 != 0)
        refuse("the frame is ", frame.size, ", and an odd height cannot hold one view above another");
    const Size half{frame.size.width, frame.size.height / 2};
    return {crop(frame, 0, 0, half), crop(frame, 0, half.height, half)};
}

} // namespace parallax
