// Where a run's GPU time went. Plain values that own their data, safe on any thread. Units: milliseconds.
#pragma once

#include <parallax/export.hpp>

#include <string>
#include <vector>

namespace parallax {

enum class TimingDetail {
    off,    ///< No queries are issued.
    total,  ///< One figure a run, which does not slow it.
    passes, ///< The whole tree, with GL debug groups. Each node adds a few microseconds to the run.
};

struct Timing {
    std::string name;
    double milliseconds = 0;
    /// In the order that they ran.
    std::vector<Timing> children;
};

/// An indented table with each node's time and its share of the root's, one line a node.
PARALLAX_API std::string to_string(const Timing& tree);

} // namespace parallax
