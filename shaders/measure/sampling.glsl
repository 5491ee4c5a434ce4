// Positions have pixel centres at integers.

uniform ivec2 size;

bool in_frame(vec2 position) {
    vec2 middle = 0.5 * vec2(size - 1);
    return all(lessThanEqual(abs(position - middle), middle + 0.5));
}

// The sampler must be bilinear.
vec4 value_at(sampler2D field, vec2 position) {
    return textureLod(field, (position + 0.5) / vec2(size), 0.0);
}
