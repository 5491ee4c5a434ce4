// Messages for the user.
#pragma once

#include <parallax/error.hpp>
#include <parallax/image.hpp>

#include <sstream>
#include <string>
#include <vector>

namespace parallax::tools {

inline std::ostream& operator<<(std::ostream& stream, Size size) {
    return stream << size.width << 'x' << size.height;
}

template <class... Parts>
std::string join(const Parts&... parts) {
    std::ostringstream text;
    (text << ... << parts);
    return text.str();
}

inline std::string listed(const std::vector<std::string>& items, std::string_view separator) {
    std::string text;
    for (const std::string& item : items)
        text += join(&item == items.data() ? "" : separator, item);
    return text;
}

/// With every `part` replaced.
inline std::string replaced(std::string_view text, std::string_view part, std::string_view by) {
    std::string result;
    for (std::size_t at = text.find(part); at != std::string_view::npos; at = text.find(part)) {
        result.append(text.substr(0, at)).append(by);
        text.remove_prefix(at + part.size());
    }
    return result.append(text);
}

/// Ends the command with this one line.
template <class... Parts>
[[noreturn]] void refuse(const Parts&... parts) {
    throw Error(Error::Kind::invalid_argument, join(parts...));
}

} // namespace parallax::tools
