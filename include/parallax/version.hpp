// The library's version. Safe on any thread.
#pragma once

#include <parallax/export.hpp>

#include <string_view>

namespace parallax {

/// "major.minor.patch" of the linked library; the text lives as long as the program.
PARALLAX_API std::string_view version();

} // namespace parallax
