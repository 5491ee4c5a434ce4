// Densify: each pixel averages the flows of the COVER x COVER patches around it, favouring those that explain
// its brightness, are trusted, look like it and are near.
// variant: COVER=2
#include "flow/patch_field.glsl"

layout(local_size_x = 16, local_size_y = 8) in;

// flow::DensifyTuning explains these.
uniform float least_error;
uniform float outside_error;
uniform float least_trust;
uniform vec2 falloff;
layout(rg32f) uniform writeonly image2D flow;

void main() {
    vec2 position = vec2(gl_GlobalInvocationID.xy) + 0.5;
    vec2 in_cells = position / float(stride) - 0.5;
    ivec2 first = ivec2(floor(in_cells + (1.0 - 0.5 * COVER) + 1e-3));
    float brightness = source_at(position);

    vec3 sum = vec3(0.0);
    for (int i = 0; i < COVER * COVER; ++i) {
        ivec2 cell = first + ivec2(i % COVER, i / COVER);
        vec4 candidate = patch_at(cell, direction());
        vec2 landing = position + candidate.xy;
        float error = abs(target_at(landing) - brightness);
        error = max(in_frame(landing) ? error : outside_error, least_error);
        vec2 nearness = 1.0 - falloff.x * (2.0 / COVER) * abs(in_cells - vec2(cell));
        float contrast = 1.0 + falloff.y * abs(candidate.w - brightness);
        sum += vec3(candidate.xy, 1.0) * (nearness.x * nearness.y * (candidate.z + least_trust) / (error * contrast));
    }
    imageStore(flow, ivec2(gl_GlobalInvocationID.xy), vec4(sum.xy / sum.z, 0.0, 0.0));
}
