// Moves each point on by a frame. The flow says where to look, and the point's own patch says exactly where it
// is, so that the flow's small errors do not add up. The patch also says whether the point is still to be seen.
#include "measure/align.glsl"

// From the frame before.
uniform sampler2D flow, confidence;

// The most mismatch of a point that is in sight, where the flow is trusted. Elsewhere it is a third of this.
const float most_mismatch = 0.6, most_core_mismatch = 0.45;
const float least_confidence = 0.3;
// In grey levels a frame.
const float offset_drift = 6.0;
// A patch is taken anew beyond this mismatch, or this squared change of its shape.
const float stale_mismatch = 0.12, stale_stretch = 0.3;
// In pixels: how far the flow may vary around a point on one surface, or differ from a hidden point's velocity.
const float flow_tolerance = 0.5, velocity_tolerance = 1.0;
// In pixels, around where a hidden point is expected.
const int search_reach = 6;

bool is_on_one_surface(vec2 position) {
    vec2 own = value_at(flow, position).xy;
    float spread = 0.0;
    for (int i = 0; i < 9; ++i)
        spread = max(spread, distance(value_at(flow, position + radius * vec2(i % 3 - 1, i / 3 - 1)).xy, own));
    return spread < flow_tolerance;
}

bool is_stretched(mat2 shape) {
    mat2 strain = transpose(shape) * shape - mat2(1.0);
    return dot(vec4(strain), vec4(strain)) > stale_stretch;
}

bool is_in_sight(Fit fit, float allowance) {
    return in_frame(fit.point.expected) && fit.mismatch < allowance * most_mismatch &&
           fit.core_mismatch < allowance * most_core_mismatch;
}

bool fits_as_usual(Fit fit) {
    return fit.mismatch < min(2.0 * fit.point.usual_mismatch + 0.01, stale_mismatch);
}

// Returns whether the point is still in sight.
bool follow(inout Point point) {
    vec2 from = point.position, motion = value_at(flow, from).xy;
    bool is_trusted = value_at(confidence, from).r > least_confidence;
    Fit fit = align(point, from + motion, offset_drift);
    // Beside a boundary the flow may be the other surface's.
    if (distance(motion, point.velocity) > velocity_tolerance) {
        Fit coasting = align(point, from + point.velocity, offset_drift);
        if (coasting.core_mismatch < 0.5 * fit.core_mismatch)
            fit = coasting;
    }
    if (!is_in_sight(fit, is_trusted ? 1.0 : 1.0 / 3.0)) {
        // The light may have changed at a stroke.
        fit = align(point, from + motion, any_offset);
        if (!is_trusted || !is_in_sight(fit, 1.0 / 3.0))
            return false;
    }

    // A patch that is partly covered gives a position, but no shape or velocity to remember.
    bool is_clear = is_trusted && is_on_one_surface(from);
    if (is_clear || fits_as_usual(fit)) {
        point = fit.point;
        point.velocity = is_clear ? motion : point.expected - from;
    }
    point.position = point.expected = fit.point.expected;
    if (is_clear)
        point.usual_mismatch = mix(point.usual_mismatch, fit.mismatch, 0.25);
    if (is_clear && (fit.mismatch > stale_mismatch || is_stretched(point.shape)))
        take_patch(point);
    return true;
}

// A chance likeness must not pass for a hidden point, so it must fit nearly as well as it used to, have detail,
// and move as it did.
void look_for(inout Point point) {
    point.expected += point.velocity;
    if (!in_frame(point.expected))
        return;
    Point candidate = point;
    vec3 best = vec3(point.expected, 1e6);
    for (int y = -search_reach; y <= search_reach; y += 2)
        for (int x = -search_reach; x <= search_reach; x += 2) {
            candidate.expected = point.expected + vec2(x, y);
            vec3 comparison = compare(candidate, wide_variance, 2);
            if (comparison.x < best.z && comparison.y > 4.0 * noise_variance)
                best = vec3(candidate.expected, comparison.x);
        }
    if (best.z > most_mismatch)
        return;
    Fit fit = align(point, best.xy, offset_drift);
    vec2 from = fit.point.expected - point.velocity;
    if (in_frame(fit.point.expected) && fits_as_usual(fit) &&
        distance(value_at(flow, from).xy, point.velocity) < velocity_tolerance) {
        point = fit.point;
        point.position = point.expected;
        point.visible = true;
    }
}

void main() {
    if (int(gl_GlobalInvocationID.x) >= count)
        return;
    Point point = points[gl_GlobalInvocationID.x];
    if (point.visible) {
        point.visible = follow(point);
        if (!point.visible)
            point.expected = point.position + point.velocity;
    } else {
        look_for(point);
    }
    store(point);
}
