// Densify: each pixel averages the flows of the four nearest patches, favouring those that explain
// its brightness, are trusted, look like it and are near.
#include "flow/patch_field.glsl"

layout(local_size_x = 16, local_size_y = 8) in;

// flow::DensifyTuning explains these.
uniform float least_error;
uniform float least_trust;
uniform float distance_falloff;
uniform float contrast_falloff;
layout(rg32f) uniform writeonly image2D flow;

void main() {
    vec2 position = vec2(gl_GlobalInvocationID.xy) + 0.5;
    vec2 in_cells = position / float(stride) - 0.5;
    // The nudge makes every driver round a pixel at a cell's centre the same way.
    ivec2 first = ivec2(floor(in_cells + 1e-3));
    float brightness = source_at(position);

    vec3 sum = vec3(0.0);
    for (int i = 0; i < 4; ++i) {
        ivec2 cell = first + ivec2(i & 1, i >> 1);
        vec4 candidate = patch_at(cell, direction());
        vec2 landing = position + candidate.xy;
        float error = max(abs(target_at(landing) - brightness) * float(in_frame(landing)), least_error);
        vec2 nearness = 1.0 - distance_falloff * abs(in_cells - vec2(cell));
        float contrast = 1.0 + contrast_falloff * abs(candidate.w - brightness);
        sum += vec3(candidate.xy, 1.0) * (nearness.x * nearness.y * (candidate.z + least_trust) / (error * contrast));
    }
    imageStore(flow, ivec2(gl_GlobalInvocationID.xy), vec4(sum.xy / sum.z, 0.0, 0.0));
}
