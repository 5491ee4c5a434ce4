// Measures each cell's noise as the part of its pull that no local change of the flow explains. Unlike a figure
// from the residuals' variance, that holds for correlated noise, and for particles that come and go.
#include "flow/precise/system.glsl"
#include "flow/window.glsl"

layout(local_size_x = 16, local_size_y = 8) in;

uniform sampler2D tensors, pulls, cells;
// flow::PreciseTuning explains it.
uniform float damping;
// The tensor with its damping; the pull with its squared noise; and the flow with its weight for a trend.
layout(rgba32f) uniform writeonly image2D damped_tensors, noisy_pulls, weighted_cells;

// Where there is nothing to see, the trend follows the flow that it was given.
const float least_weight = 1e-6;

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    vec4 around = vec4(0.0);
    vec2 pull_around = vec2(0.0);
    for (int i = 0; i < 25; ++i) {
        ivec2 offset = ivec2(i % 5, i / 5) - 2;
        float weight = window_weight(offset.x, 1.0) * window_weight(offset.y, 1.0);
        around += weight * cell_or_zero(tensors, cell + offset);
        pull_around += weight * cell_or_zero(pulls, cell + offset).xy;
    }
    float strength = around.x + around.z;
    around.w = damping * strength;

    vec4 tensor = cell_or_zero(tensors, cell);
    vec2 pull = cell_or_zero(pulls, cell).xy;
    vec2 unexplained = pull - times_tensor(tensor, solve(around, pull_around));
    // Cells without data, as those outside a mask, must not pass for measured ones.
    float weight = tensor.x + tensor.z > 0.0 ? min(strength, 1.0) : 0.0;
    imageStore(damped_tensors, cell, vec4(tensor.xyz, around.w));
    imageStore(noisy_pulls, cell, vec4(pull, dot(unexplained, unexplained), 0.0));
    imageStore(weighted_cells, cell, vec4(cell_or_zero(cells, cell).xy, weight + least_weight, 0.0));
}
