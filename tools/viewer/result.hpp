// One run's outcome, on the GPU for drawing and on the host for reading out.
#pragma once

#include "viewer/pairs.hpp"
#include "viewer/tuning.hpp"

#include <parallax/io.hpp>
#include <parallax/score.hpp>

namespace parallax::tools {

class Result {
public:
    /// Uploads the pair and its results to the window's context.
    Result(Device& device, std::shared_ptr<const Pair> images, const AnyOptions& used, const Results& results,
           Placement second_camera);

    /// The second image moved onto the first, and black where the result is unknown or leaves the frame.
    TextureView warped(Device& device) const;
    /// In the colours of `parallax eval`. Needs ground truth.
    TextureView errors(Device& device) const;

    /// Leaves out the extremes. For flow, from 0 to the length of motion.
    ColourRange fitted_range() const;
    /// What is known of a pixel, one line for each fact.
    std::string describe(int x, int y) const;

    std::shared_ptr<const Pair> pair;
    AnyOptions options;
    std::vector<Finding> findings;
    /// As they were matched, so rectified if there is a calibration.
    Image host_first, host_second;
    Image host_values, host_confidence;
    /// Empty without a calibration.
    Image host_depth;
    Texture first, second, values, confidence;
    /// If there is ground truth.
    std::optional<Scores> scores;

private:
    Placement second_camera_;
    // Made when first shown.
    mutable Texture warped_, errors_;
};

} // namespace parallax::tools
