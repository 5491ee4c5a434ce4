// The order of frames by their names.
#pragma once

#include <string>
#include <vector>

namespace parallax::io {

/// As a person would: letters in either case, and each number by its value, be it 10 or 0.25. Returns a
/// sentence if the digits after a point could be a fraction or a count, and that changes the order.
std::string sort_names(std::vector<std::string>& names);

} // namespace parallax::io
