// The library's version. Safe on any thread.
//
// Later releases stay source compatible, but may add members at the end of any struct, values to any enum and
// alternatives to any variant. So name the members that you read, and give each switch a default.
#pragma once

#include <parallax/export.hpp>

#include <string_view>

namespace parallax {

/// "major.minor.patch" of the linked library; the text lives as long as the program.
PARALLAX_API std::string_view version();

} // namespace parallax
