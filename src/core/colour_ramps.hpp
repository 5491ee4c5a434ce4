// The colours of flow and disparity, the same in files and on the screen.
#pragma once

#include "core/fail.hpp"

#include <parallax/colour.hpp>

#include <array>
#include <cstddef>
#include <span>

namespace parallax {

/// From 0 to 255.
using Rgb = std::array<float, 3>;

// Anton Mikhailov's Turbo at even steps, between which it is linear to within 1 %.
inline constexpr std::array<Rgb, 33> turbo_ramp{
    {{48, 18, 59},   {57, 42, 115},  {64, 64, 162},   {68, 86, 199},  {70, 107, 227}, {70, 128, 246},
     {66, 147, 255}, {55, 167, 250}, {40, 187, 236},  {29, 204, 217}, {24, 220, 195}, {30, 232, 176},
     {49, 242, 153}, {76, 249, 126}, {107, 254, 100}, {138, 255, 76}, {162, 252, 60}, {184, 247, 53},
     {204, 237, 52}, {222, 224, 55}, {237, 208, 58},  {247, 192, 58}, {253, 173, 53}, {254, 152, 44},
     {251, 128, 34}, {245, 104, 24}, {236, 82, 15},   {225, 65, 9},   {210, 49, 5},   {193, 35, 2},
     {172, 23, 1},   {149, 13, 1},   {122, 4, 3}}};
inline constexpr std::array<Rgb, 2> grey_ramp{{{0, 0, 0}, {255, 255, 255}}};
inline constexpr std::array<Rgb, 5> hue_ramp{
    {{0, 0, 255}, {0, 255, 255}, {0, 255, 0}, {255, 255, 0}, {255, 0, 0}}};

inline std::span<const Rgb> stops_of(ColourMap map) {
    switch (map) {
    case ColourMap::turbo:
        return turbo_ramp;
    case ColourMap::grey:
        return grey_ramp;
    case ColourMap::hue:
        return hue_ramp;
    }
    refuse("there is no colour map number ", static_cast<int>(map));
}

inline void require_rising(ColourRange range) {
    if (!(range.low < range.high) || !is_known(range.high - range.low))
        refuse("a colour range must be finite and rise, not run from ", range.low, " to ", range.high);
}

inline void require_full_motion(float motion) {
    if (!(motion > 0))
        refuse("the motion at full colour must be above 0, not ", motion);
}

constexpr Rgb mix(const Rgb& from, const Rgb& to, float share) {
    return {from[0] + share * (to[0] - from[0]), from[1] + share * (to[1] - from[1]),
            from[2] + share * (to[2] - from[2])};
}

/// Baker et al., IJCV 2011: hues that the eye tells apart well get more of the circle.
inline constexpr auto middlebury_wheel = [] {
    constexpr std::array<Rgb, 6> corners{
        {{255, 0, 0}, {255, 255, 0}, {0, 255, 0}, {0, 255, 255}, {0, 0, 255}, {255, 0, 255}}};
    constexpr std::array steps{15, 6, 4, 11, 13, 6};
    std::array<Rgb, 55> wheel{};
    std::size_t next = 0;
    for (std::size_t corner = 0; corner < corners.size(); ++corner)
        for (int step = 0; step < steps[corner]; ++step)
            wheel.at(next++) = mix(corners[corner], corners[(corner + 1) % corners.size()],
                                   static_cast<float>(step) / static_cast<float>(steps[corner]));
    return wheel;
}();

} // namespace parallax
