#pragma once

#include "sample/snapshot.hpp"

namespace parallax::sample {

/// 8-bit sRGB, antialiased, with soft shadows and ambient occlusion.
Image render(const Scene& scene, const Snapshot& snapshot, const Camera& camera);

} // namespace parallax::sample
