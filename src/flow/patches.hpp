// The stages that work on patch fields (see shaders/flow/patch_field.glsl). Each returns a new field.
#pragma once

#include "flow/level.hpp"

namespace parallax::flow {

struct MatchEffort {
    int iterations = 0;
    int random_trials = 0;
    /// Differs from pass to pass, and is the same in every run.
    unsigned seed = 0;
};

/// `guess` is an optional full-resolution flow.
gpu::TextureLease search_motion(gpu::Dispatcher& gpu, const Level& level, const Tuning& tuning,
                                const MatchEffort& effort, const gl::TextureRef& guess);

/// `jump` is the distance to the neighbours, in cells.
gpu::TextureLease propagate(gpu::Dispatcher& gpu, const Level& level, const Tuning& tuning,
                            const MatchEffort& effort, int jump, const gl::TextureRef& patches);

struct FillEffort {
    int samples = 0;
    /// Robust fits, each weighted by the one before.
    int fits = 0;
    /// The places between a patch and a sample that are searched for an obstacle.
    int path_stops = 0;
};

/// Needs both directions.
gpu::TextureLease check_and_fill(gpu::Dispatcher& gpu, const Level& level, const Tuning& tuning,
                                 const FillEffort& effort, const gl::TextureRef& patches);

} // namespace parallax::flow
