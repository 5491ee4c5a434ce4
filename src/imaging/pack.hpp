// From a texture to tightly packed samples in a buffer.
#pragma once

#include "gpu/dispatcher.hpp"

#include <parallax/frame.hpp>

namespace parallax::imaging {

struct Packing {
    int channels = 1;
    SampleFormat format = SampleFormat::f32;
    bool planar = false;
    bool blue_first = false;
    /// What the texture's 0 and 1 become.
    ValueRange range;
    /// The planes of Y, U and V in turn, as one channel.
    std::optional<YuvFormat> yuv;
    /// Alpha then fills its format's range, whatever that of the colours.
    bool true_alpha = false;

    /// Of the array that a picture of this size becomes.
    Size array_size(Size picture) const;
    /// What `pack` writes: the samples, and up to 15 bytes after them.
    std::size_t bytes(Size size) const;
};

void pack(gpu::Dispatcher& gpu, const gl::TextureRef& source, const Packing& packing,
          const gl::BufferRef& target);

} // namespace parallax::imaging
