// A picture as the network sees it: log luma, two log colour ratios, and luma with its local contrast normalised.
#include "imaging/input.glsl"
#include "learned/field.glsl"

const int side = 16, margin = 2, padded = side + 2 * margin;
layout(local_size_x = side, local_size_y = side) in;

uniform sampler2D picture;
uniform int encoding;
uniform int first_row, layer;
layout(rgba16f) uniform writeonly image2DArray pictures;

shared float lumas[padded][padded];

vec3 colour_at(ivec2 position) {
    return max(read_colour(picture, encoding, clamped(position) + ivec2(0, first_row)) / 255.0, 0.0);
}

void main() {
    ivec2 corner = side * ivec2(gl_WorkGroupID.xy) - margin, local = ivec2(gl_LocalInvocationID.xy);
    for (int i = int(gl_LocalInvocationIndex); i < padded * padded; i += side * side)
        lumas[i / padded][i % padded] = luma(colour_at(corner + ivec2(i % padded, i / padded)));
    vec3 logs = log(colour_at(ivec2(gl_GlobalInvocationID.xy)) + 0.03);
    barrier();

    float own = lumas[local.y + margin][local.x + margin];
    vec2 moments = vec2(0.0);
    for (int i = 0; i < 25; ++i) {
        float difference = own - lumas[local.y + i / 5][local.x + i % 5];
        moments += vec2(difference, difference * difference) / 25.0;
    }
    float normalised = moments.x * inversesqrt(max(moments.y - moments.x * moments.x, 0.0) + 6e-5);
    imageStore(pictures, ivec3(gl_GlobalInvocationID.xy, layer),
               vec4(log(own + 0.03) + 1.0, 2.0 * (logs.rb - logs.g), normalised));
}
