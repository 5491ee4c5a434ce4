// The passes that compare the two frames' descriptors. tools/training/correlation.py has the same steps.
#pragma once

#include "learned/fields.hpp"

namespace parallax::learned {

/// Makes unit vectors of both frames' 32 channels, in place.
Tensor normalise(gpu::Dispatcher& gpu, Tensor descriptors);

/// The flow of whole pixels, at most `reach` from the given one along each axis, that correlates best.
Flow search(gpu::Dispatcher& gpu, const FramePair& descriptors, const gl::TextureRef& flow, glm::ivec2 reach);

/// Four channels for each candidate, and the 7x7 correlations around the first, filled up to 96 with zeros.
Tensor observe(gpu::Dispatcher& gpu, const FramePair& descriptors, const Candidates& candidates);

} // namespace parallax::learned
