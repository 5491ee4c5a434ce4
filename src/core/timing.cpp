#include <parallax/timing.hpp>

#include "core/fail.hpp"

#include <iomanip>

namespace parallax {
namespace {

// A smaller gap is only the timestamps' own cost.
constexpr double smallest_reported_gap = 0.05;

// The figures lead, because the names of fused passes are long.
std::string line(std::string_view name, double milliseconds, double total, int depth) {
    const double percent = total > 0 ? 100 * milliseconds / total : 0;
    return concat(std::fixed, std::setprecision(3), std::setw(9), milliseconds, " ms", std::setprecision(1),
                  std::setw(7), percent, " %  ", std::string(2 * static_cast<std::size_t>(depth), ' '), name,
                  '\n');
}

std::string lines(const Timing& node, double total, int depth) {
    std::string text = line(node.name, node.milliseconds, total, depth);
    double gap = node.milliseconds;
    for (const Timing& child : node.children) {
        text += lines(child, total, depth + 1);
        gap -= child.milliseconds;
    }
    if (!node.children.empty() && gap > smallest_reported_gap * total)
        text += line("(between passes)", gap, total, depth + 1);
    return text;
}

} // namespace

std::string to_string(const Timing& tree) {
    return lines(tree, tree.milliseconds, 0);
}

} // namespace parallax
