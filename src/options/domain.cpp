#include "options/domain.hpp"

#include "core/fail.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

namespace parallax {
namespace {

using Type = OptionDomain::Type;
using Word = OptionDomain::Word;

bool has_range(const OptionDomain& domain) {
    return domain.type <= Type::memory && domain.low <= domain.high;
}

bool is_in_range(const OptionDomain& domain, double value) {
    if (!has_range(domain))
        return false;
    // As floats, since 0.02F is below 0.02.
    if (domain.type == Type::real)
        return static_cast<float>(value) >= static_cast<float>(domain.low) &&
               static_cast<float>(value) <= static_cast<float>(domain.high);
    return value >= domain.low && value <= domain.high &&
           (domain.type == Type::memory || value == std::floor(value)) &&
           (domain.type != Type::odd || std::fmod(value, 2) != 0);
}

std::string spell_number(Type type, double value) {
    // Room for any double without an exponent.
    std::array<char, 400> text{};
    const auto spelt = [&](auto number) {
        return std::to_chars(text.data(), text.data() + text.size(), number, std::chars_format::fixed).ptr;
    };
    return {text.data(), type == Type::real ? spelt(static_cast<float>(value)) : spelt(value)};
}

std::optional<double> parse_word(const OptionDomain& domain, std::string_view text) {
    const auto word = std::ranges::find(domain.words, text, &Word::text);
    return word == domain.words.end() ? std::nullopt : std::optional(word->value);
}

std::optional<double> parse_number(const OptionDomain& domain, std::string_view text) {
    double value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    std::string_view suffix = text.substr(end - text.data());
    if (domain.type == Type::memory) {
        const bool gibibytes = suffix == "G" || suffix == "GB" || suffix == "GiB";
        value *= gibibytes ? 1024 : 1;
        if (gibibytes || suffix == "M" || suffix == "MB" || suffix == "MiB")
            suffix = {};
    }
    if (error != std::errc() || !suffix.empty() || !is_in_range(domain, value))
        return std::nullopt;
    return std::clamp(value, domain.low, domain.high);
}

std::optional<double> parse_set(const OptionDomain& domain, std::string_view text) {
    if (text == "none")
        return 0;
    unsigned bits = 0;
    for (std::size_t start = 0; start <= text.size();) {
        const std::size_t end = std::min(text.find(',', start), text.size());
        const std::optional<double> bit = parse_word(domain, text.substr(start, end - start));
        if (!bit)
            return std::nullopt;
        bits |= static_cast<unsigned>(*bit);
        start = end + 1;
    }
    return bits;
}

} // namespace

OptionDomain OptionDomain::integers(double low, double high, std::vector<Word> words) {
    return {Type::integer, low, high, std::move(words)};
}

OptionDomain OptionDomain::reals(double low, double high, std::vector<Word> words) {
    return {Type::real, low, high, std::move(words)};
}

OptionDomain OptionDomain::choices(const std::vector<std::string>& words) {
    OptionDomain domain;
    for (const std::string& word : words)
        domain.words.push_back({word, static_cast<double>(domain.words.size())});
    return domain;
}

double OptionDomain::parse(std::string_view key, std::string_view text) const {
    std::optional<double> value = type == Type::set ? parse_set(*this, text) : parse_word(*this, text);
    if (!value)
        value = parse_number(*this, text);
    if (!value)
        refuse_option(key, "must be ", schema::requirement(*this), ", not '", text, "'");
    return *value;
}

std::string OptionDomain::spell(double value) const {
    if (type != Type::set) {
        const auto word = std::ranges::find(words, value, &Word::value);
        return word == words.end() ? spell_number(type, value) : word->text;
    }
    std::string list;
    for (const Word& word : words)
        if ((static_cast<unsigned>(value) & static_cast<unsigned>(word.value)) != 0)
            list += (list.empty() ? "" : ",") + word.text;
    return list.empty() ? "none" : list;
}

std::string OptionDomain::describe() const {
    std::string text;
    if (type == Type::memory)
        text = "a number of MiB, a size such as 512M or 2G,";
    else if (has_range(*this))
        text = concat(type == Type::odd ? "odd and from " : "", spell_number(type, low), " to ",
                      spell_number(type, high));
    for (const Word& word : words)
        text += (text.empty() ? "" : &word == &words.back() && type != Type::set ? " or " : ", ") + word.text;
    return type == Type::set ? "none, or some of " + text + " with commas between" : text;
}

namespace schema {

OptionDomain odd_integers(double low, double high) {
    return {Type::odd, low, high};
}

OptionDomain off_or_on() {
    return {.type = Type::boolean, .words = {{"off", 0}, {"on", 1}}};
}

OptionDomain one_of(const std::vector<int>& values) {
    OptionDomain domain;
    for (const int value : values)
        domain.words.push_back({std::to_string(value), static_cast<double>(value)});
    return domain;
}

OptionDomain some_of(const std::vector<std::string>& words) {
    OptionDomain domain{Type::set};
    for (const std::string& word : words)
        domain.words.push_back({word, static_cast<double>(1U << domain.words.size())});
    return domain;
}

OptionDomain narrowed(OptionDomain domain, Bounds bounds) {
    if (!has_range(domain)) {
        std::erase_if(domain.words,
                      [&](const Word& word) { return word.value < bounds.low || word.value > bounds.high; });
        return domain;
    }
    domain.low = std::max(domain.low, bounds.low);
    domain.high = std::min(domain.high, bounds.high);
    if (domain.type == Type::odd && std::fmod(domain.high, 2) == 0)
        --domain.high;
    return domain;
}

bool contains(const OptionDomain& domain, double value) {
    return domain.type == Type::set || is_in_range(domain, value) ||
           std::ranges::count(domain.words, value, &Word::value) > 0;
}

std::string requirement(const OptionDomain& domain) {
    if (has_range(domain) && (domain.type == Type::integer || domain.type == Type::real))
        return (domain.type == Type::real ? "a number from " : "a whole number from ") + domain.describe();
    return domain.describe();
}

} // namespace schema
} // namespace parallax
