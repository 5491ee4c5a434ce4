// Points in a CSV file, as spreadsheets save it.
#pragma once

#include <parallax/stream.hpp>

#include <filesystem>

namespace parallax::tools {

/// From the columns named x and y. They must lie within a frame of this size. Errors name the line.
std::vector<Point> read_points(const std::filesystem::path& path, Size frame);

} // namespace parallax::tools
