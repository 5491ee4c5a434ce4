// Resamples a picture at the positions in a map. Fetches, because hardware filtering has only 8 bits of
// position, and would blend sRGB in another space than other formats.
#include "camera/map.glsl"
#include "imaging/cubic.glsl"
#include "imaging/picture_target.glsl"

layout(local_size_x = 16, local_size_y = 8) in;

uniform sampler2D raw, map;
uniform int encoding;
uniform ivec2 raw_size, size;

vec3 resample(vec2 position) {
    ivec2 corner = ivec2(floor(position)) - 1;
    vec4 across = cubic_weights(fract(position.x), 0.5), down = cubic_weights(fract(position.y), 0.5);
    vec3 sum = vec3(0.0);
    for (int y = 0; y < 4; ++y)
        for (int x = 0; x < 4; ++x)
            sum += across[x] * down[y] *
                   read_colour(raw, encoding, clamp(corner + ivec2(x, y), ivec2(0), raw_size - 1));
    return sum / 255.0;
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!inside(pixel, size))
        return;
    vec2 position = texelFetch(map, pixel, 0).xy;
    store_colour(pixel, is_seen(position, raw_size) ? resample(position) : vec3(0.0));
}
