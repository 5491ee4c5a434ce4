#pragma once

#include "sample/stage.hpp"

namespace parallax::sample {

/// 8-bit sRGB, antialiased, with soft shadows and ambient occlusion.
Image render(const Scene& scene, const Stage& stage, const Camera& camera);

} // namespace parallax::sample
