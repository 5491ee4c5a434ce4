// Medians of repeated timings.
#pragma once

#include <parallax/timing.hpp>

#include <algorithm>

namespace parallax::tools {

inline double median(std::vector<double> values) {
    std::ranges::sort(values);
    return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

/// Node by node, of trees of one shape.
inline Timing median(const std::vector<Timing>& trees) {
    std::vector<double> times(trees.size());
    std::ranges::transform(trees, times.begin(), &Timing::milliseconds);
    Timing result{trees.front().name, median(times)};
    std::vector<Timing> children(trees.size());
    for (std::size_t i = 0; i < trees.front().children.size(); ++i) {
        std::ranges::transform(trees, children.begin(),
                               [&](const Timing& tree) { return tree.children.at(i); });
        result.children.push_back(median(children));
    }
    return result;
}

} // namespace parallax::tools
