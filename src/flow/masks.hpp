// The parts of two images that take part in a flow.
#pragma once

#include "flow/estimate.hpp"

namespace parallax::flow {

class Masks {
public:
    /// Each is a picture that is 0 outside. One of them may be empty, and then all of its image is inside.
    Masks(gpu::Dispatcher& gpu, const gl::TextureRef& first, const gl::TextureRef& second, int coarsest);

    /// 255 times the share of each pixel that is inside, with the first image's in layer 0.
    const imaging::Pyramid& pyramid() const { return pyramid_; }

    /// Outside, flow becomes unknown and confidence 0. Without a second mask, the flow carries the first
    /// there.
    void blank(gpu::Dispatcher& gpu, const Results& results) const;

private:
    imaging::Pyramid pyramid_;
    bool has_second_;
};

} // namespace parallax::flow
