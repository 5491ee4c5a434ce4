// Two frames and their motions. A side is 0 or 1; a motion always runs from side 0 to side 1. Positions have
// pixel centres at whole numbers.

uniform sampler2D first, second;
uniform sampler2DArray motions;
uniform ivec2 size;
uniform float time;

vec2 to_texture(vec2 position) {
    return (position + 0.5) / vec2(size);
}

vec3 colour_at(int side, vec2 position) {
    return side == 0 ? textureLod(first, to_texture(position), 0.0).rgb
                     : textureLod(second, to_texture(position), 0.0).rgb;
}

vec2 motion_at(int side, vec2 position) {
    return textureLod(motions, vec3(to_texture(position), side), 0.0).xy;
}

// Where a point that moves evenly and is at `position` now was, or will be, in one of the frames.
vec2 position_in(int side, vec2 position, vec2 motion) {
    return position + (float(side) - time) * motion;
}
