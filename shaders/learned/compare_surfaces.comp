// Four channels for each surface: its offset from the draft, how much the colour and the detail change if the
// pixel lies on it, and the shift that remains. In place of its own offset, the draft has the classical doubt.
#include "learned/evidence.glsl"
#include "learned/surfaces.glsl"

layout(local_size_x = 32, local_size_y = 4) in;

layout(rgba16f) uniform writeonly image2DArray comparison;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    vec4 surfaces = surfaces_at(pixel), own = picture_at(pixel, 0);
    float rise = flow_at(draft, pixel).y;
    float slope = 0.5 * (picture_at(pixel + ivec2(1, 0), 0).w - picture_at(pixel - ivec2(1, 0), 0).w);
    float doubt = log(1.0 + implied_miss(texelFetch(classical_confidence, clamped(pixel), 0).x));
    for (int i = 0; i < 4; ++i) {
        vec4 change = textureLod(pictures, vec3(to_texture(vec2(pixel) + vec2(-surfaces[i], rise)), 1.0), 0.0) - own;
        vec2 logs = signed_log(4.0 * vec2(surfaces[i] - surfaces[0], slope * change.w / (slope * slope + 0.3)));
        imageStore(comparison, ivec3(pixel, i),
                   vec4(i == 0 ? doubt : 0.5 * logs.x, recolouring(change), abs(change.w), logs.y));
    }
}
