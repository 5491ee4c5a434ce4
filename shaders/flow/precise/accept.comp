// Adds the last window's changes to the fit, as far as they stand out from the noise around them. Then it starts
// the next window on what the fit still leaves unexplained.
// variant: HAS_CHANGES=0
// variant: HAS_CHANGES=1
#include "flow/precise/row.glsl"
#include "flow/precise/system.glsl"

// `cells` is the flow that the equations were linearised at.
uniform sampler2D cells, tensors, pulls, fit, changes, row_evidence;
uniform float evidence_sigma;
// flow::PreciseTuning explains it. At 0, every change is taken whole.
uniform float significance;
layout(rg32f) uniform writeonly image2D next_fit;
layout(rgba32f) uniform writeonly image2D row_tensors, row_pulls;

void main() {
    ivec2 cell = row_cell();
    vec2 flow = vec2(0.0);
    mat2x4 equations = mat2x4(0.0);
    if (inside(cell, grid)) {
        flow = texelFetch(fit, cell, 0).xy;
#if HAS_CHANGES
        vec2 evidence = column_mean(row_evidence, cell, evidence_sigma).xy;
        float noise_share = min(significance * evidence.y / max(evidence.x, 1e-20), 1.0);
        flow += (1.0 - noise_share * noise_share * noise_share) * texelFetch(changes, cell, 0).xy;
#endif
        equations = mat2x4(texelFetch(tensors, cell, 0), texelFetch(pulls, cell, 0));
        equations[1].xy += times_tensor(equations[0], texelFetch(cells, cell, 0).xy - flow);
    }
    if (average_along_row(equations)) {
        imageStore(next_fit, cell, vec4(flow, 0.0, 0.0));
        imageStore(row_tensors, cell, equations[0]);
        imageStore(row_pulls, cell, equations[1]);
    }
}
