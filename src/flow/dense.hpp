// The stages that work on one direction's flow for every pixel, as GL_RG32F.
#pragma once

#include "flow/level.hpp"

namespace parallax::flow {

/// What refine/tile.glsl keeps of each tile.
constexpr int refined_tile_side = 26;

/// One direction of a level's finished patch field.
struct Matches {
    const Level& level;
    gl::TextureRef patches;
    Direction direction;
};

void densify(gpu::Dispatcher& gpu, const Matches& matches, const DensifyTuning& tuning,
             const gl::TextureRef& flow);

/// One warp, then `iterations` rounds of smoothness, equation setup and SOR.
void refine(gpu::Dispatcher& gpu, const Matches& matches, const FlowOptions& options,
            const RefineTuning& tuning, int iterations, const gl::TextureRef& base,
            const gl::TextureRef& flow);

void upsample(gpu::Dispatcher& gpu, const Level& level, const gl::TextureRef& coarse,
              const gl::TextureRef& flow);

/// From both directions' full-resolution flows. `wide` is a coarser level, which shows each pixel's
/// surroundings.
void rate_confidence(gpu::Dispatcher& gpu, const Matches& matches, const Level& wide,
                     const ConfidenceTuning& tuning, const gl::TextureRef& forward_flow,
                     const gl::TextureRef& backward_flow, const gl::TextureRef& confidence);

/// The confidence in a learned flow: the network's `belief`, where a motion can be seen at all.
void temper_belief(gpu::Dispatcher& gpu, const Level& level, const Level& wide,
                   const ConfidenceTuning& tuning, const gl::TextureRef& flow,
                   const gl::TextureRef& backward_flow, const gl::TextureRef& belief,
                   const gl::TextureRef& confidence);

} // namespace parallax::flow
