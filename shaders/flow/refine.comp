// Variational refinement (Brox et al., ECCV 2004) of overlapping tiles, with every step in one dispatch.
// As separate passes the same work would be over twenty dispatches and as many trips through memory.
// variant: MASKED=0
// variant: MASKED=1

layout(local_size_x = 16, local_size_y = 32) in;

#include "flow/mask.glsl"
#include "flow/patch_field.glsl"
#include "flow/refine/tile.glsl"

#include "flow/refine/prewarp.glsl"
#include "flow/refine/derivatives.glsl"
#include "flow/refine/smoothness.glsl"
#include "flow/refine/equation_setup.glsl"
#include "flow/refine/sor.glsl"
#include "flow/refine/add_flow.glsl"

uniform int iterations;
uniform int sweeps;
layout(rg32f) uniform writeonly image2D flow;

void store(Pixel pixel) {
    if (is_within(pixel, halo))
        imageStore(flow, pixel.position, vec4(flow_at(pixel.index), 0.0, 0.0));
}

void main() {
    Pixel red = locate_pixel(0), black = locate_pixel(1);
    clear_padding();
    prewarp(red);
    prewarp(black);
    add_flow(red);
    add_flow(black);
    barrier();

    Constraints red_constraints = derivatives(red), black_constraints = derivatives(black);
    for (int iteration = 0; iteration < iterations; ++iteration) {
        smoothness(red, red_constraints.edge_strength);
        smoothness(black, black_constraints.edge_strength);
        barrier();

        Equation red_equation = equation_setup(red, red_constraints);
        Equation black_equation = equation_setup(black, black_constraints);
        for (int sweep = 0; sweep < sweeps; ++sweep) {
            sor(red, red_equation);
            add_flow(red);
            barrier();
            sor(black, black_equation);
            add_flow(black);
            barrier();
        }
    }
    store(red);
    store(black);
}
