// The stages that work on patch fields (see shaders/flow/patch_field.glsl). Each returns a new field.
#pragma once

#include "flow/level.hpp"

namespace parallax::flow {

/// `guess` is an optional full-resolution flow.
gpu::TextureLease search_motion(gpu::Dispatcher& gpu, const Level& level, const Tuning& tuning,
                                int iterations, const gl::TextureRef& guess);

struct PropagationRound {
    /// The distance to the neighbours, in cells.
    int jump = 1;
    int iterations = 0;
    int random_trials = 0;
    unsigned seed = 0;
    bool rev = false;
};

gpu::TextureLease propagate(gpu::Dispatcher& gpu, const Level& level, const Tuning& tuning,
                            const PropagationRound& round, const gl::TextureRef& patches);

/// Needs both directions.
gpu::TextureLease repair(gpu::Dispatcher& gpu, const Level& level, const Tuning& tuning,
                         const gl::TextureRef& patches);

} // namespace parallax::flow
