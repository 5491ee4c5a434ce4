// Fitting a point's patch to the picture: affine Lucas-Kanade with robust weights (Shi and Tomasi, 1994).
#include "measure/point.glsl"

// The squared widths of the whole patch's window and of its core's, in pixels.
const float wide_variance = 20.0, core_variance = 3.5;
// In grey levels squared: less contrast than this is noise.
const float noise_variance = 8.0;
// A squared residual belongs to something else beyond this share of the patch's variance, and so many times the
// usual mismatch.
const float outlier_share = 0.04, outlier_mismatches = 8.0;
const float any_offset = 1e6;
const int alignment_steps = 7;
// In pixels. A fit that goes further has left the place that it was meant to sharpen.
const float longest_correction = 2.0;

// A mismatch is 0 for a perfect fit, and about 1 for an unrelated picture.
struct Fit {
    Point point;
    float mismatch, core_mismatch;
};

// The patch's brightness and the picture's at a tap. Their sum is not finite if either is beyond its frame.
vec2 brightness_at(Point point, ivec2 tap) {
    vec2 position = point.expected + point.shape * vec2(tap);
    float seen = value_at(picture, position).r - point.offset;
    return vec2(patches[patch_index(tap)], in_frame(position) ? seen : infinity());
}

// Over every `spacing`-th tap: the mismatch, the patch's variance, and what the picture is brighter by.
vec3 compare(Point point, float window_variance, int spacing) {
    vec3 sums = vec3(1e-6, 0.0, 0.0), squares = vec3(0.0);
    for (int y = 1 - radius; y < radius; y += spacing)
        for (int x = 1 - radius; x < radius; x += spacing) {
            vec2 pair = brightness_at(point, ivec2(x, y));
            float weight = exp(-0.5 * float(x * x + y * y) / window_variance);
            if (is_finite(pair.x + pair.y)) {
                vec3 values = vec3(pair, pair.y - pair.x);
                sums += weight * vec3(1.0, pair);
                squares += weight * values * values;
            }
        }
    vec2 means = sums.yz / sums.x, variances = max(squares.xy / sums.x - means * means, 0.0);
    return vec3(squares.z / sums.x / (variances.x + variances.y + 2.0 * noise_variance), variances.x,
                means.y - means.x);
}

// Steps move the patch and change its shape in turn. The offset changes by no more than `offset_limit`.
Fit align(Point point, vec2 start, float offset_limit) {
    point.expected = start;
    Point before = point;
    vec3 opening = compare(point, wide_variance, 2);
    if (offset_limit == any_offset)
        point.offset += opening.z;
    float outlier_variance = (outlier_share + outlier_mismatches * point.usual_mismatch) * opening.y + 2.0 * noise_variance;

    for (int iteration = 0; iteration < alignment_steps; ++iteration) {
        bool reshapes = iteration == 2 || iteration == 4;
        mat4 normal = mat4(0.0);
        vec4 pull = vec4(0.0);
        for (int i = 0; i < (side - 2) * (side - 2); ++i) {
            ivec2 tap = ivec2(i % (side - 2), i / (side - 2)) + 1 - radius;
            vec2 pair = brightness_at(point, tap);
            vec2 gradient =
                0.5 * vec2(patches[patch_index(tap + ivec2(1, 0))] - patches[patch_index(tap - ivec2(1, 0))],
                           patches[patch_index(tap + ivec2(0, 1))] - patches[patch_index(tap - ivec2(0, 1))]);
            float residual = pair.y - pair.x;
            if (!is_finite(residual + gradient.x + gradient.y))
                continue;
            float agreement = 1.0 / (1.0 + residual * residual / outlier_variance);
            float weight = agreement * agreement * exp(-0.5 * dot(vec2(tap), vec2(tap)) / wide_variance);
            vec4 steepest = reshapes ? gradient.xyxy * vec2(tap).xxyy / radius : vec4(gradient, 1.0, 0.0);
            normal += weight * outerProduct(steepest, steepest);
            pull += weight * residual * steepest;
        }
        // What the patch cannot tell, as along an edge, stays as the flow had it.
        float damping = (reshapes ? 0.2 : 0.02) * (normal[0][0] + normal[1][1]) + 2.0 * noise_variance;
        vec4 change = inverse(normal + mat4(damping)) * pull;
        if (reshapes) {
            point.shape *= mat2(1.0) - mat2(change / radius);
        } else {
            point.expected -= point.shape * change.xy;
            point.offset = clamp(point.offset + change.z, before.offset - offset_limit, before.offset + offset_limit);
        }
    }
    if (!(distance(point.expected, start) < longest_correction))
        point = before;
    return Fit(point, compare(point, wide_variance, 1).x, compare(point, core_variance, 1).x);
}
