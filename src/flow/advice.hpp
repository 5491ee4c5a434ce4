// What to tell someone whose flow does not fit the GPU.
#pragma once

#include <string_view>

namespace parallax::flow {

inline constexpr std::string_view memory_advice = "use smaller images or a faster preset";

} // namespace parallax::flow
