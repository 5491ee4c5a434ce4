// From a calibration's text to its entries, for each syntax.
#pragma once

#include "io/calibration/entries.hpp"

#include <algorithm>

namespace parallax::io {

using Lines = std::vector<std::string_view>;

/// One more than any list that is used, so that a longer one is still refused.
inline constexpr std::size_t max_words = 17;
/// No number or name is longer.
inline constexpr std::size_t max_word_length = 400;
inline constexpr std::string_view spaces = " \t\r";

inline std::string_view trimmed(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(spaces), text.size()));
    return text.substr(0, text.find_last_not_of(spaces) + 1);
}

/// Or a comment.
inline bool is_blank(std::string_view line) {
    return trimmed(line).empty() || trimmed(line).starts_with('#');
}

/// The key and the value; both are empty if the line has no `separator`.
inline std::pair<std::string_view, std::string_view> split_at(std::string_view line, char separator) {
    const std::size_t at = line.find(separator);
    if (at == std::string_view::npos)
        return {};
    return {trimmed(line.substr(0, at)), trimmed(line.substr(at + 1))};
}

/// `between` has the characters that divide them.
inline void add_words(std::string_view text, std::string_view between, std::vector<std::string>& words) {
    for (std::size_t start = text.find_first_not_of(between);
         start < text.size() && words.size() < max_words;) {
        const std::size_t end = text.find_first_of(between, start);
        words.emplace_back(text.substr(start, end - start));
        start = text.find_first_not_of(between, end);
    }
}

inline std::string place_of(const std::string& name, std::size_t line_index) {
    return concat(name, ": line ", line_index + 1);
}

/// Both give the entries at the top level, and none if the text holds no mapping.
std::vector<Entry> yaml_entries(const std::string& name, const Lines& lines);
std::vector<Entry> xml_entries(const std::string& name, std::string_view text);

} // namespace parallax::io
