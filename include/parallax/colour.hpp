// How disparities become colours, on the screen and in files alike. Plain values, safe on any thread.
#pragma once

namespace parallax {

/// From the low end to the high: blue to red, black to white, and blue to red through the pure hues.
enum class ColourMap { turbo, grey, hue };

/// The disparities at the two ends of the colours, in pixels. It must be finite and rise.
struct ColourRange {
    float low = 0;
    float high = 0;
};

} // namespace parallax
