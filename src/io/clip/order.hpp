// The order of frames by their names.
#pragma once

#include <string>
#include <vector>

namespace parallax::io {

/// As a person would: letters in either case, and each number by its value, be it 10 or 0.25. Returns a
/// sentence if the order depends on what a point, a comma or a hyphen among the digits means.
std::string sort_names(std::vector<std::string>& names);

} // namespace parallax::io
