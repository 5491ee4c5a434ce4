// Copies one of the caller's frames to a texture that can be filtered precisely, whatever its own format.
#include "imaging/input.glsl"

layout(local_size_x = 32, local_size_y = 8) in;

uniform sampler2D frame;
uniform int encoding;
uniform float white;
uniform bool has_alpha;
uniform ivec2 size;
uniform writeonly image2D kept;

const float largest_half = 65504.0;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!inside(pixel, size))
        return;
    vec4 texel = texelFetch(frame, pixel, 0);
    // Matching clips a light far above white, which the new frames must keep.
    vec3 colour = encoding == encoding_colour ? texel.rgb
                  : encoding == encoding_grey ? texel.rrr
                                              : decode_colour(texel.rgb, encoding) / 255.0;
    texel = vec4(colour / white, has_alpha ? texel.a : 1.0);
    bool is_number = is_finite(texel.r + texel.g + texel.b + texel.a);
    imageStore(kept, pixel, is_number ? clamp(texel, -largest_half, largest_half) : vec4(0.0, 0.0, 0.0, 1.0));
}
