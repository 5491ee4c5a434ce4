// A golden-angle spiral, which covers a disc evenly with any count of points.
vec2 spiral_direction(int index) {
    float angle = 6.2831853 * (fract(0.381966 * float(index)) - 0.5);
    return vec2(cos(angle), sin(angle));
}

// In whole pixels.
vec2 spiral_offset(int index, float radius) {
    return round(radius * spiral_direction(index));
}
