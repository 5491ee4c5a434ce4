// From a frame's bytes in a buffer to a texture that the pipelines take.
#pragma once

#include "gpu/dispatcher.hpp"
#include "imaging/frame_layout.hpp"
#include "imaging/input.hpp"

namespace parallax::imaging {

/// A texture of grey, vectors or RGB. Alpha is not counted as a channel, and is 1 unless it was wanted.
struct Picture {
    gpu::TextureLease texture;
    int channels = 1;
    /// The frame's. Integers are normalised in the texture, and floats are as they were.
    SampleFormat format = SampleFormat::u8;

    Input input() const { return {texture, channels == 1 ? Input::grey : Input::colour}; }
};

/// The layout's starts are offsets into the buffer, whose size is a multiple of four. It must be aligned.
Picture unpack(gpu::Dispatcher& gpu, const gl::BufferRef& buffer, const FrameLayout& layout);

/// How many floats `pick_samples` writes.
std::size_t picked_count(const Picture& picture);
/// Those that an Exposure is made from, as the frame had them. Outside the mask they are unknown.
void pick_samples(gpu::Dispatcher& gpu, const Picture& picture, const gl::BufferRef& target,
                  const gl::TextureRef& mask = {});

/// A copy in which `range` runs from 0 to 1. A `format` of integers clips what lies outside.
Picture stretch(gpu::Dispatcher& gpu, const Picture& picture, ValueRange range, SampleFormat format);

} // namespace parallax::imaging
