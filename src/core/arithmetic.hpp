// Integer helpers for sizes and tiles.
#pragma once

#include <parallax/image.hpp>

namespace parallax {

template <class T>
constexpr T ceil_div(T value, T divisor) {
    return (value + divisor - 1) / divisor;
}

template <class T>
constexpr T round_up(T value, T multiple) {
    return ceil_div(value, multiple) * multiple;
}

constexpr Size ceil_div(Size size, int divisor) {
    return {ceil_div(size.width, divisor), ceil_div(size.height, divisor)};
}

} // namespace parallax
