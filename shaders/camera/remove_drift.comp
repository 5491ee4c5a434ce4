// Moves each pixel of a picture along its column, by a camera::RowDrift.
#include "imaging/cubic.glsl"

layout(local_size_x = 32, local_size_y = 8) in;

uniform sampler2D source;
uniform ivec2 size;
// The drift's first term, and the other four.
uniform float offset;
uniform vec4 weights;
uniform writeonly image2D target;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!inside(pixel, size))
        return;
    vec2 place = vec2(2 * pixel + 1) / vec2(size) - 1.0;
    float shift = offset + dot(weights, vec4(place, place * place.y));
    vec4 taps = cubic_weights(fract(shift), 0.5), sum = vec4(0.0);
    int first_row = pixel.y + int(floor(shift)) - 1;
    for (int i = 0; i < 4; ++i)
        sum += taps[i] * texelFetch(source, ivec2(pixel.x, clamp(first_row + i, 0, size.y - 1)), 0);
    imageStore(target, pixel, sum);
}
