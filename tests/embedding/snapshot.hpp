// Everything that a context's owner can see of its state.
#pragma once

#include <parallax/texture.hpp>

#include <map>
#include <string>
#include <vector>

namespace parallax::test {

/// Values by the name of the query, with its index or object.
using Snapshot = std::map<std::string, std::vector<double>>;

/// Also holds the parameters of these textures.
Snapshot take_snapshot(const std::vector<TextureView>& textures = {});

/// One line for each value that changed.
std::string differences(const Snapshot& before, const Snapshot& after);

} // namespace parallax::test
