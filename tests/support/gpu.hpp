// The context that the tests of one program share.
#pragma once

#include <parallax/device.hpp>
#include <parallax/headless.hpp>

#include <vector>

namespace parallax::test {

/// Made current by each call.
HeadlessContext& context();

enum class Path { fastest, core };

/// Its scratch is poisoned, and any GL error or warning ends the program. `Path::core` has no extensions and
/// OpenGL 4.5's least limits; on a driver without subgroups the two run the same shaders.
Device& device(Path path = Path::fastest);

/// Both, unless this driver runs the same shaders on each.
std::vector<Path> distinct_paths();

} // namespace parallax::test
