// Whether a position from a rectification map is within the raw picture.
bool is_seen(vec2 position, ivec2 raw_size) {
    return is_finite(position.x) && all(lessThanEqual(abs(position + 0.5 - 0.5 * raw_size), 0.5 * raw_size));
}
