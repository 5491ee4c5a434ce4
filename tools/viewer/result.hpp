// One run's outcome, on the GPU for drawing and on the host for reading out.
#pragma once

#include "common/evaluation.hpp"
#include "viewer/estimator.hpp"
#include "viewer/pairs.hpp"

#include <parallax/io.hpp>

namespace parallax::tools {

class Result {
public:
    /// Runs the estimator and waits for it. `channels` is 2 for flow and 1 for disparity.
    Result(Device& device, Estimator& estimator, std::shared_ptr<const Pair> images, int channels);

    /// The second image moved onto the first, and black where the result is unknown or leaves the frame.
    TextureView warped(Device& device) const;
    /// In the colours of `parallax eval`. Needs ground truth.
    TextureView errors(Device& device) const;

    /// Leaves out the extremes. For flow, from 0 to the length of motion.
    ColourRange fitted_range() const;
    /// What is known of a pixel, one line for each fact.
    std::string describe(int x, int y) const;

    std::shared_ptr<const Pair> pair;
    Texture first, second, values, confidence;
    Words flags;
    Image host_values, host_confidence;
    /// If there is ground truth.
    std::optional<Scores> scores;

private:
    // Made when first shown.
    mutable Texture warped_, errors_;
};

} // namespace parallax::tools
