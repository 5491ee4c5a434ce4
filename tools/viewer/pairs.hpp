// The files that the viewer steps through.
#pragma once

#include "cli/files.hpp"

namespace parallax::tools {

struct PairFiles {
    std::string first;
    std::string second;
    /// Empty if there is none.
    std::string truth;
};

/// Never empty.
using PairList = std::vector<PairFiles>;

/// Two pictures, or without `second` each picture in the folder `first` with the next.
PairList flow_pairs(const std::string& first, const std::string& second, const std::string& truth);
/// Two pictures or two folders.
PairList stereo_pairs(const std::string& left, const std::string& right, const std::string& truth);

struct Pair {
    /// Refuses truth that has another size, or other than these channels.
    Pair(PairFiles paths, int channels, std::optional<float> truth_scale);

    PairFiles files;
    /// As they are stored, for the engine.
    std::vector<Image> stored;
    /// At full range, to be shown.
    Image first;
    Image second;
    Image truth;
};

} // namespace parallax::tools
