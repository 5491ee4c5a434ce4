// Pulling a picture back along a flow.
#pragma once

#include "gpu/dispatcher.hpp"
#include "imaging/input.hpp"

namespace parallax::measure {

struct Layer {
    imaging::Input picture;
    /// Optional, and grey.
    gl::TextureRef alpha;
};

/// Pixel p of `target` becomes the layer's at p + flow(p), or 0 if that is unknown or beyond the frame. With
/// a `fallback`, that shows there instead, and also where the layer is transparent.
void warp(gpu::Dispatcher& gpu, const Layer& layer, const gl::TextureRef& flow, const gl::TextureRef& target,
          const imaging::Input& fallback = {});

} // namespace parallax::measure
