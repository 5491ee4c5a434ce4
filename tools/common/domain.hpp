// The values that a setting can take, and their spelling. Every value is carried as a double.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace parallax::tools {

struct Domain {
    enum class Kind { integer, real, choice };
    struct Name {
        std::string word;
        double value;
    };

    Kind kind = Kind::choice;
    double low = 0;
    double high = 0;
    /// All the values of a choice, or words beside a range, such as "auto".
    std::vector<Name> names;

    /// Throws an Error that names `flag` and says what it takes.
    double parse(std::string_view flag, std::string_view text) const;
    /// What `parse` reads back; reals have the precision of a float.
    std::string spell(double value) const;
    /// "0 to 8 or auto".
    std::string describe() const;
};

Domain integers(double low, double high, std::vector<Domain::Name> names = {});
Domain reals(double low, double high, std::vector<Domain::Name> names = {});
/// The words stand for 0, 1, 2 and so on, like the members of an enum.
Domain choices(const std::vector<std::string>& words);
/// A few integers, spelt as themselves.
Domain one_of(const std::vector<int>& values);

} // namespace parallax::tools
