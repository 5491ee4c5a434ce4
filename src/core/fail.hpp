// Building and throwing errors.
#pragma once

#include <parallax/error.hpp>
#include <parallax/image.hpp>

#include <locale>
#include <sstream>
#include <string>
#include <string_view>

namespace parallax {

inline std::ostream& operator<<(std::ostream& stream, Size size) {
    return stream << size.width << 'x' << size.height;
}

/// The parts as text, whatever locale the host has set.
template <class... Parts>
std::string concat(const Parts&... parts) {
    std::ostringstream text;
    text.imbue(std::locale::classic());
    (text << ... << parts);
    return text.str();
}

template <class... Parts>
[[noreturn]] void fail(Error::Kind kind, const Parts&... parts) {
    throw Error(kind, concat(parts...));
}

/// Fails for a fault in the caller's arguments.
template <class... Parts>
[[noreturn]] void refuse(const Parts&... parts) {
    fail(Error::Kind::invalid_argument, parts...);
}

/// Fails for the option with this key, which the parts follow in the message.
template <class... Parts>
[[noreturn]] void refuse_option(std::string_view key, const Parts&... parts) {
    throw Error(std::string(key), std::string(key), concat(parts...));
}

/// Refuses NaN too.
template <class T>
void require_range(std::string_view name, T value, T low, T high) {
    if (!(value >= low && value <= high))
        refuse(name, " must be from ", low, " to ", high, ", not ", value);
}

} // namespace parallax
