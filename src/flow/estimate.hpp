// The whole method: from a pyramid to full-resolution flow.
#pragma once

#include "flow/tuning.hpp"
#include "imaging/pyramid.hpp"
#include "learned/flow_network.hpp"

#include <parallax/flow.hpp>

namespace parallax::flow {

struct LevelRange {
    int finest;
    int coarsest;
};

LevelRange choose_levels(Size size, const FlowOptions& options);

/// The patch field that the coarsest level starts from: one patch, at rest.
gl::Texture make_still_field();

/// What the learned refinement keeps from run to run.
struct LearnedInputs {
    LearnedInputs(gpu::Dispatcher& gpu, Size size)
        : weights(learned::parse_weights(learned::flow_weights()), gpu.capabilities()),
          pictures(gpu, size, 4, 2) {}

    learned::Weights weights;
    /// Its frames go with the pyramid's layers.
    learned::Tensor pictures;
};

struct Problem {
    const imaging::Pyramid& pyramid;
    /// The pyramid's layer that holds the first image.
    int first_layer = 0;
    gl::TextureRef still_field;
    /// Optional.
    gl::TextureRef guess;
    /// Needed if the options ask for the learned refinement.
    const LearnedInputs* learned = nullptr;
    /// Optional, with the layers of `pyramid`.
    const imaging::Pyramid* masks = nullptr;
    /// Only the fitter gives others.
    Tuning tuning = {};
};

/// Full-resolution textures; all but `flow` are optional, and asking for them does not change it.
struct Results {
    gl::TextureRef flow;
    gl::TextureRef backward;
    gl::TextureRef confidence;
};

void estimate(gpu::Dispatcher& gpu, const Problem& problem, const FlowOptions& options,
              const Results& results);

} // namespace parallax::flow
