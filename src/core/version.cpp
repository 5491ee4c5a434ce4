#include <parallax/version.hpp>

namespace parallax {

std::string_view version() {
    return PARALLAX_VERSION;
}

} // namespace parallax
