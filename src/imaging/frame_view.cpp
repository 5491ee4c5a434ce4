#include "imaging/frame_layout.hpp"

#include "core/fail.hpp"

#include <array>

namespace parallax {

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
    const imaging::FrameLayout layout = imaging::layout_of(frame, imaging::Chroma::wanted);
    if (frame.size.width % 2 != 0)
        refuse("the frame is ", frame.size, ", and an odd width cannot hold two views side by side");
    const auto half_from = [&](int column) {
        FrameView half = frame;
        half.size.width /= 2;
        half.strides.row = layout.channels[0].row_stride;
        half.data = static_cast<const std::byte*>(frame.data) + column * layout.channels[0].step;
        if (!layout.yuv || layout.channels.size() == 1)
            return half;
        const std::div_t place = std::div(column + frame.yuv.cropped_columns, frame.yuv.subsampling.width);
        const auto start_of = [&](const imaging::Channel& chroma) {
            return reinterpret_cast<const void*>(chroma.start + place.quot * chroma.step);
        };
        half.yuv.cropped_columns = place.rem;
        half.yuv.u = start_of(layout.channels[1]);
        half.yuv.v = start_of(layout.channels[2]);
        half.yuv.chroma_row_stride = layout.channels[1].row_stride;
        return half;
    };
    return {half_from(0), half_from(frame.size.width / 2)};
}

} // namespace parallax
