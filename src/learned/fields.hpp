// The passes over pictures and flows. tools/training/fields.py has the same steps.
#pragma once

#include "imaging/input.hpp"
#include "learned/tensor.hpp"

namespace parallax::learned {

/// A tensor of two frames, seen from one of them.
struct FramePair {
    TensorView frames;
    int source = 0;
};

/// What a pixel chooses from: its own flow, two rivals, and the flows of eight neighbours.
struct Candidates {
    gl::TextureRef flow, first_rival, second_rival;
};

struct Verdict {
    gl::TextureRef flow;
    /// Optional GL_R32F: how likely the flow is right and the point seen in both frames.
    gl::TextureRef belief;
    /// Longer vectors are shortened to this.
    float max_motion = 1e6F;
};

/// Writes a picture, as the network sees it, into a frame of four channels, which may hold only some rows.
void prepare(gpu::Dispatcher& gpu, const imaging::Input& picture, const TensorView& frame, int first_row = 0);

/// Eight channels of evidence on a full-size flow, the first of which is doubt. The flow is compared with the
/// mean of four pixels of `reference` at the distance `reach`. `check` is the backward flow, or a GL_R32F map
/// of confidence.
Tensor inspect(gpu::Dispatcher& gpu, const FramePair& pictures, const gl::TextureRef& flow,
               const gl::TextureRef& check, const gl::TextureRef& reference, int reach);

/// A flow of 1/factor the size. The higher a pixel's first channel of `doubt`, the less it adds.
Flow pool(gpu::Dispatcher& gpu, const gl::TextureRef& flow, const Tensor& doubt, int factor);

/// A vote among the candidates, and a step. `scale` is the full-size pixels in one of this level's.
Flow update(gpu::Dispatcher& gpu, const Candidates& candidates, const Tensor& decision, int scale);

/// Fits an affine motion to the flows of trusted pixels that are alike, by 16 channels of `affinity`.
Flow spread(gpu::Dispatcher& gpu, const gl::TextureRef& flow, const Tensor& affinity);

/// The last update, whose second rival is the backward flow and whose decision has half the size.
void conclude(gpu::Dispatcher& gpu, const Candidates& candidates, const Tensor& decision,
              const Verdict& verdict);

/// Convex upsampling by 2 or 4, cut to `size`.
Flow upsample(gpu::Dispatcher& gpu, const gl::TextureRef& flow, const Tensor& votes, int factor, Size size);

} // namespace parallax::learned
