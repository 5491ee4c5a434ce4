// The files that the viewer steps through.
#pragma once

#include "cli/arguments.hpp"

#include <parallax/image.hpp>

#include <string>
#include <vector>

namespace parallax::tools {

struct PairFiles {
    std::string first;
    std::string second;
    /// Empty if there is none.
    std::string truth;
};

/// Never empty.
using PairList = std::vector<PairFiles>;

/// A and B, or each picture in the folder A with the next.
PairList flow_pairs(const Arguments& arguments);
/// L and R, which are two pictures or two folders.
PairList stereo_pairs(const Arguments& arguments);

struct Pair {
    /// Refuses truth that has another size, or other than these channels.
    Pair(PairFiles paths, int channels, std::optional<float> truth_scale);

    PairFiles files;
    Image first;
    Image second;
    Image truth;
};

} // namespace parallax::tools
