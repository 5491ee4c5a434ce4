#include "common/domain.hpp"

#include "common/text.hpp"

#include <array>
#include <charconv>

namespace parallax::tools {
namespace {

std::string spell_number(Domain::Kind kind, double value) {
    if (kind != Domain::Kind::real)
        return std::to_string(std::llround(value));
    std::array<char, 64> text{};
    return {text.data(), std::to_chars(text.data(), text.data() + text.size(), static_cast<float>(value),
                                       std::chars_format::fixed)
                             .ptr};
}

} // namespace

double Domain::parse(std::string_view flag, std::string_view text) const {
    for (const Name& name : names)
        if (name.word == text)
            return name.value;
    double value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    const bool in_range =
        error == std::errc() && end == text.data() + text.size() && value >= low && value <= high;
    if (!in_range || kind == Kind::choice || (kind == Kind::integer && value != std::floor(value)))
        reject(flag, " must be ",
               kind == Kind::integer ? "a whole number from "
               : kind == Kind::real  ? "a number from "
                                     : "",
               describe(), ", not '", text, "'");
    return value;
}

std::string Domain::spell(double value) const {
    for (const Name& name : names)
        if (name.value == value)
            return name.word;
    return spell_number(kind, value);
}

std::string Domain::describe() const {
    std::string text =
        kind == Kind::choice ? "" : spell_number(kind, low) + " to " + spell_number(kind, high);
    for (const Name& name : names)
        text += (text.empty() ? "" : &name == &names.back() ? " or " : ", ") + name.word;
    return text;
}

Domain integers(double low, double high, std::vector<Domain::Name> names) {
    return {Domain::Kind::integer, low, high, std::move(names)};
}

Domain reals(double low, double high, std::vector<Domain::Name> names) {
    return {Domain::Kind::real, low, high, std::move(names)};
}

Domain choices(const std::vector<std::string>& words) {
    Domain domain;
    for (const std::string& word : words)
        domain.names.push_back({word, static_cast<double>(domain.names.size())});
    return domain;
}

Domain one_of(const std::vector<int>& values) {
    Domain domain;
    for (const int value : values)
        domain.names.push_back({std::to_string(value), static_cast<double>(value)});
    return domain;
}

} // namespace parallax::tools
