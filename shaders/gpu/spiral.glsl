// A golden-angle spiral, which covers a disc evenly with any count of points.
vec2 spiral_offset(int index, float radius) {
    float angle = 6.2831853 * (fract(0.381966 * float(index)) - 0.5);
    return round(radius * vec2(cos(angle), sin(angle)));
}
