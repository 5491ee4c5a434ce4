// What the schema needs of a domain beyond its public face.
#pragma once

#include <parallax/options.hpp>

#include <limits>

namespace parallax::schema {

/// The values that the other options leave to one. There are none if `low` is above `high`.
struct Bounds {
    double low = -std::numeric_limits<double>::infinity();
    double high = std::numeric_limits<double>::infinity();
};

inline Bounds at_least(double low) {
    return {.low = low};
}

inline Bounds at_most(double high) {
    return {.high = high};
}

OptionDomain odd_integers(double low, double high);
OptionDomain off_or_on();
/// A few integers, spelt as themselves.
OptionDomain one_of(const std::vector<int>& values);
/// The words stand for the bits 1, 2, 4 and so on.
OptionDomain some_of(const std::vector<std::string>& words);

/// A word beside a range stays.
OptionDomain narrowed(OptionDomain domain, Bounds bounds);
bool contains(const OptionDomain& domain, double value);
/// Completes "must be".
std::string requirement(const OptionDomain& domain);

} // namespace parallax::schema
