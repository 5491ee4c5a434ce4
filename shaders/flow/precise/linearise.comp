// Each cell's normal equations for a small change of its flow. Residuals are measured in units of their local
// deviation, so that clean regions outweigh noisy ones.
#include "flow/cells.glsl"
#include "flow/window.glsl"

layout(local_size_x = 16, local_size_y = 8) in;

uniform sampler2D first, second, cells, sums, products;
uniform ivec2 size;
uniform float exposure_sigma;
// flow::PreciseTuning explains these.
uniform float least_variance, outlier_deviations;
layout(rgba32f) uniform writeonly image2D tensors;
layout(rg32f) uniform writeonly image2D pulls;

const int side = cell_side + 2;

// What makes the second picture's brightness the first's, and the variance that this leaves.
struct Exposure {
    float gain, offset, variance;
};

Exposure exposure_at(ivec2 cell) {
    mat2x4 moments = column_means(sums, products, cell, exposure_sigma);
    float count = max(moments[0].x, 1e-6);
    vec2 means = moments[0].yz / count;
    vec3 spread = moments[1].xyz / count - means.xyx * means.xyy;
    // A grey level of contrast on each side keeps the gain at 1 in blank regions.
    float gain = sqrt((max(spread.x, 0.0) + 1.0) / (max(spread.y, 0.0) + 1.0));
    return Exposure(gain, means.x + 128.0 - gain * (means.y + 128.0),
                    max(spread.x + gain * (gain * spread.y - 2.0 * spread.z), 0.0) + least_variance);
}

// How the flow turns the picture here, and with it the gradients.
mat2 rotation_at(ivec2 cell) {
    ivec2 low = max(cell - 2, 0), high = min(cell + 2, grid - 1);
    vec2 span = vec2(max(high - low, 1) * cell_side);
    vec2 across = texelFetch(cells, ivec2(high.x, cell.y), 0).xy - texelFetch(cells, ivec2(low.x, cell.y), 0).xy;
    vec2 down = texelFetch(cells, ivec2(cell.x, high.y), 0).xy - texelFetch(cells, ivec2(cell.x, low.y), 0).xy;
    vec2 turn = vec2(2.0, 0.0) + across / span.x + vec2(down.y, -down.x) / span.y;
    turn /= max(length(turn), 1e-3);
    return mat2(turn, -turn.y, turn.x);
}

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    if (!inside(cell, grid))
        return;
    Exposure exposure = exposure_at(cell);
    // The resampled pictures are infinite along the frame, so clamping adds no data.
    float means[side * side], residuals[side * side];
    for (int i = 0; i < side * side; ++i) {
        ivec2 pixel = clamp(cell * cell_side + ivec2(i % side, i / side) - 1, ivec2(0), size - 1);
        float a = texelFetch(first, pixel, 0).r;
        float b = exposure.gain * texelFetch(second, pixel, 0).r + exposure.offset;
        means[i] = 0.5 * (a + b);
        residuals[i] = a - b;
    }

    mat2 rotation = rotation_at(cell);
    vec3 tensor = vec3(0.0);
    vec2 pull = vec2(0.0);
    for (int n = 0; n < cell_side * cell_side; ++n) {
        int i = (n / cell_side + 1) * side + n % cell_side + 1;
        vec2 gradient = rotation * (0.5 * vec2(means[i + 1] - means[i - 1], means[i + side] - means[i - side]));
        float scaled = residuals[i] / outlier_deviations;
        float weight = 1.0 / ((exposure.variance + scaled * scaled) * (cell_side * cell_side));
        if (is_finite(gradient.x + gradient.y + residuals[i])) {
            tensor += weight * gradient.xxy * gradient.xyy;
            pull += weight * residuals[i] * gradient;
        }
    }
    imageStore(tensors, cell, vec4(tensor, 0.0));
    imageStore(pulls, cell, vec4(pull, 0.0, 0.0));
}
