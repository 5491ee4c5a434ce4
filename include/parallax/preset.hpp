// Named trade-offs between speed and accuracy, shared by flow and stereo. Plain values, safe on any thread.
#pragma once

namespace parallax {

/// `precise` is for flow alone: smooth motion in particle images, speckle and microscopy.
enum class Preset { fast, balanced, best, precise };

} // namespace parallax
