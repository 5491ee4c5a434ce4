// Confidence in a learned flow. The network believes in a good guess too, but a guess is no measurement.
#include "flow/visibility.glsl"

layout(local_size_x = 16, local_size_y = 8) in;

uniform sampler2D flow, backward, belief;
// The round trip's miss that halves the confidence.
uniform float tolerance;
layout(r32f) uniform writeonly image2D confidence;

void main() {
    ivec2 pixel = min(ivec2(gl_GlobalInvocationID.xy), size - 1);
    vec2 position = vec2(pixel) + 0.5;
    vec2 own = texelFetch(flow, pixel, 0).xy, landing = position + own;
    float miss = length(own + textureLod(backward, landing / vec2(size), 0.0).xy) / tolerance;
    float visible = max(texture_strength(images, position, local_test), texture_strength(wide_images, position, wide_test));
    float value = visible * texelFetch(belief, pixel, 0).x / (1.0 + miss * miss);
    imageStore(confidence, ivec2(gl_GlobalInvocationID.xy), vec4(lands_in_frame(landing) ? value : 0.0));
}
