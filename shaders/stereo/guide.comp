// Averages blocks of FACTOR x FACTOR pixels into a guide.
// variant: FACTOR=1
// variant: FACTOR=2
#include "imaging/input.glsl"

layout(local_size_x = 32, local_size_y = 8) in;

uniform sampler2D picture;
uniform int encoding;
layout(rgba8) uniform writeonly image2D guide;

void main() {
    ivec2 position = ivec2(gl_GlobalInvocationID.xy);
    if (!inside(position, imageSize(guide)))
        return;
    ivec2 last = textureSize(picture, 0) - 1;
    vec3 sum = vec3(0.0);
    for (int y = 0; y < FACTOR; ++y)
        for (int x = 0; x < FACTOR; ++x)
            sum += read_colour(picture, encoding, min(position * FACTOR + ivec2(x, y), last));
    // Ties must round alike on every driver.
    vec3 levels = floor((sum + 0.25) / float(FACTOR * FACTOR) + (FACTOR > 1 ? 0.5 : 0.25));
    imageStore(guide, position, vec4(levels / 255.0, 1.0));
}
