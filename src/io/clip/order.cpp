#include "io/clip/order.hpp"

#include "core/fail.hpp"

#include <algorithm>

namespace parallax::io {
namespace {

constexpr std::string_view numerals = "0123456789";
constexpr std::size_t padded_digits = 32;

/// What the digits after a point show themselves to be, in any name.
struct Signs {
    /// 0.05, or a time since 1970.
    bool of_fractions = false;
    /// 1.10, or 1.2.3.
    bool of_counts = false;
};

std::string key_of(std::string_view name, bool has_fractions, Signs& signs) {
    constexpr std::size_t digits_of_a_timestamp = 9;
    std::string key;
    std::size_t whole_digits = 0;
    int parts = 0;
    while (!name.empty()) {
        const std::string_view run = name.substr(0, name.find_first_not_of(numerals));
        if (run.empty()) {
            const bool is_point = name[0] == '.' && name.find_first_of(numerals) == 1;
            parts = is_point ? parts : 0;
            key += name[0] >= 'A' && name[0] <= 'Z' ? static_cast<char>(name[0] - 'A' + 'a') : name[0];
            name.remove_prefix(1);
            continue;
        }
        name.remove_prefix(run.size());
        const std::string zeros(padded_digits - std::min(run.size(), padded_digits), '0');
        if (++parts == 1) {
            whole_digits = run.size();
            key.append(zeros).append(run);
            // So that 2 comes before 2.5.
            if (has_fractions && !(name.starts_with('.') && name.find_first_of(numerals) == 1))
                key.append(".").append(padded_digits, '0');
            continue;
        }
        signs.of_fractions |=
            run.size() > 1 && (run.starts_with('0') || whole_digits >= digits_of_a_timestamp);
        signs.of_counts |= parts > 2 || (run.size() > 1 && run.ends_with('0'));
        key.append(has_fractions ? run : zeros).append(has_fractions ? zeros : run);
    }
    return key;
}

std::vector<std::string> sorted(const std::vector<std::string>& names, bool has_fractions, Signs& signs) {
    std::vector<std::pair<std::string, std::string>> keyed;
    keyed.reserve(names.size());
    for (const std::string& name : names)
        keyed.emplace_back(key_of(name, has_fractions, signs), name);
    std::ranges::sort(keyed);
    std::vector<std::string> result(names.size());
    std::ranges::transform(keyed, result.begin(), [](auto& entry) { return std::move(entry.second); });
    return result;
}

/// Empty unless two neighbours would change places if a hyphen were a minus, or a comma a decimal point.
std::string doubt_of_punctuation(const std::vector<std::string>& names) {
    const auto as_decimal = [](std::string name) {
        std::ranges::replace(name, ',', '.');
        Signs ignored;
        return key_of(name, true, ignored);
    };
    const auto begins_number = [](std::string_view text) { return text.find_first_of(numerals) == 0; };
    const auto is_negative = [&](std::string_view text) {
        return text.starts_with('-') && begins_number(text.substr(1));
    };
    for (std::size_t i = 1; i < names.size(); ++i) {
        const std::string_view earlier = names[i - 1];
        const std::string_view later = names[i];
        const std::size_t same = std::ranges::mismatch(earlier, later).in1 - earlier.begin();
        const bool follows_digit = same > 0 && begins_number(earlier.substr(same - 1));
        if (!follows_digit && ((is_negative(earlier.substr(same)) && begins_number(later.substr(same))) ||
                               (earlier.substr(same).starts_with('+') && is_negative(later.substr(same)))))
            return concat("the hyphen in ", earlier[same] == '-' ? earlier : later,
                          " is not taken to be a minus; number the frames from 0 to leave no doubt");
        if (earlier.find(',') != std::string_view::npos && as_decimal(names[i]) < as_decimal(names[i - 1]))
            return concat("a comma is not taken to be a decimal point, so ", earlier, " comes before ",
                          later);
    }
    return {};
}

} // namespace

std::string sort_names(std::vector<std::string>& names) {
    Signs signs;
    std::vector<std::string> other = sorted(names, true, signs);
    names = sorted(names, false, signs);
    const bool takes_counts = signs.of_counts && !signs.of_fractions;
    if (!takes_counts)
        names.swap(other);
    const auto [earlier, later] = std::ranges::mismatch(names, other);
    if (earlier == names.end() || (signs.of_fractions && !signs.of_counts))
        return doubt_of_punctuation(names);
    return concat("the digits after a point are taken to be ", takes_counts ? "a count" : "a fraction",
                  ", so ", *earlier, " comes before ", *later,
                  "; give them all as many digits to leave no doubt");
}

} // namespace parallax::io
