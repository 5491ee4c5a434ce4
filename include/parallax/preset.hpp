// Named trade-offs between speed and accuracy, shared by flow and stereo. Plain values, safe on any thread.
#pragma once

namespace parallax {

enum class Preset { fast, balanced, best };

} // namespace parallax
