// A pixel's 3x3 window in its own frame, to try motions on.
#include "video/pair.glsl"

const float centre_weight = 0.33;

struct Window {
    int side;
    vec2 centre;
    vec4 colours[9];
};

vec2 window_offset(int index) {
    return vec2(index % 3, index / 3) - 1.0;
}

Window window_around(int side, ivec2 pixel) {
    Window window;
    window.side = side;
    window.centre = vec2(pixel);
    for (int i = 0; i < 9; ++i)
        window.colours[i] = colour_at(side, window.centre + window_offset(i));
    return window;
}

// Where the motion takes it in the other frame.
vec2 landing(Window window, vec2 motion) {
    return window.centre + float(1 - 2 * window.side) * motion;
}

float window_mismatch(Window window, vec2 motion) {
    float sum = 0.0;
    for (int i = 0; i < 9; ++i)
        sum += (i == 4 ? centre_weight : (1.0 - centre_weight) / 8.0) *
               mismatch(window.colours[i], colour_at(1 - window.side, landing(window, motion) + window_offset(i)));
    return sum;
}
