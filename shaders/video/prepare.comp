// For each pixel of one of the two frames: its motion, corrected where the other frame hides it, and its
// acceleration. Both use the step of the clip that lies on the frame's other side, if there is one.
#include "gpu/spiral.glsl"
#include "video/backdrop.glsl"
#include "video/window.glsl"

layout(local_size_x = 16, local_size_y = 8) in;

// From this frame to the other one and back; and the same for the frame beyond this one.
uniform sampler2D inner, inner_return, outer, outer_return;
uniform sampler2D outer_verdict, overlay;
uniform bool has_outer_step;
uniform int side;
// As motions.glsl describes them.
layout(rgba16f) uniform writeonly image2DArray motions;
// The acceleration times its weight, and the weight.
layout(rgba16f) uniform writeonly image2DArray accelerations;

// In pixels: the round-trip error, and the acceleration, at which an acceleration's weight has halved.
const float error_scale = 3.0;
const float acceleration_scale = 32.0;
// A flow is confirmed if its error is under this many pixels, plus this share of its length.
const float tolerance_pixels = 1.9;
const float tolerance_share = 0.11;
// Under this error, it is believed even where it ends behind an overlay.
const float sure_error = 0.5;
// In bits: how much better than its flow a pixel must match where it is, or along the backdrop's motion, to
// take that instead.
const float still_margin = 1.2;
const float backdrop_margin = 1.3;
// A flow that is nearly zero needs only this many bits for each pixel of its length.
const float snap_margin = 8.0;
// In bits: what a mismatch counts as if an overlay hides the other end.
const float unseen_mismatch = 1.0;
// More than 1, since an overlay's smoothed edges are not quite still.
const float fringe_gain = 1.3;

// The flow, and its forward-backward error in pixels.
vec3 checked_flow(sampler2D flow, sampler2D opposite, ivec2 pixel) {
    vec2 there = texelFetch(flow, pixel, 0).xy;
    return vec3(there,
                length(there + textureLod(opposite, (vec2(pixel) + 0.5 + there) / vec2(size), 0.0).xy));
}

bool is_confirmed(vec3 checked) {
    return checked.z < tolerance_pixels + tolerance_share * length(checked.xy);
}

// Flow has nothing to match in a hidden strip, and ramps across it from one surface's motion to the other's.
// The strip belongs to one of them, and is about as wide as the error: take the nearer to the guess.
vec2 hidden_motion(ivec2 pixel, vec3 own, vec2 guess) {
    const int probes = 12;
    // The probes lie on a spiral that starts this many pixels away, and grows by this multiple of the error.
    const float inner_radius = 3.1;
    const float probe_reach = 1.8;
    vec2 best = own.xy;
    // A motion that differs by more than the error is some third surface's.
    float nearest = own.z;
    for (int i = 1; i <= probes; ++i) {
        vec2 offset = spiral_offset(i, inner_radius + probe_reach * own.z * float(i) / probes);
        vec3 other = checked_flow(inner, inner_return, clamp(pixel + ivec2(offset), ivec2(0), size - 1));
        if (is_confirmed(other) && distance(other.xy, guess) < nearest) {
            nearest = distance(other.xy, guess);
            best = other.xy;
        }
    }
    return best;
}

// An overlay where the window lands excuses a mismatch.
float excused(float found, Window window, vec2 motion) {
    float covered = textureLod(overlay, to_texture(landing(window, motion)), 0.0).r;
    return found - covered * max(found - unseen_mismatch, 0.0);
}

// The motion and its mismatch. Flow smooths over gaps that are thinner than its patches.
vec3 best_fitting(ivec2 pixel, vec2 motion, bool is_sure) {
    Window window = window_around(side, pixel);
    vec3 best = vec3(motion, window_mismatch(window, motion));
    if (is_sure)
        best.z = excused(best.z, window, motion);
    float least = best.z;
    // Each with its margin.
    vec3 others[2] = {vec3(0.0, 0.0, min(still_margin, snap_margin * length(motion))),
                      vec3(backdrop_at(pixel), backdrop_margin)};
    for (int i = 0; i < others.length(); ++i) {
        if (others[i].z >= least)
            continue;
        float found = window_mismatch(window, others[i].xy);
        if (i == 1)
            found = excused(found, window, others[i].xy);
        if (found + others[i].z < least) {
            least = found + others[i].z;
            best = vec3(others[i].xy, found);
        }
    }
    return best;
}

float covered(ivec2 pixel) {
    float sum = 0.0;
    for (int i = 0; i < 4; ++i)
        sum += 0.25 * textureLod(overlay, to_texture(vec2(pixel) + 0.5 * corner(i)), 0.0).r;
    return min(fringe_gain * sum, 1.0);
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!inside(pixel, size))
        return;
    vec3 own = checked_flow(inner, inner_return, pixel);
    vec2 guess = own.xy;
    vec3 acceleration = vec3(0.0);
    if (has_outer_step && texelFetch(outer_verdict, ivec2(0), 0).r == 0.0) {
        vec3 beyond = checked_flow(outer, outer_return, pixel);
        vec2 errors = vec2((own.z + beyond.z) / error_scale, length(own.xy + beyond.xy) / acceleration_scale);
        acceleration = vec3(own.xy + beyond.xy, 1.0) / (1.0 + dot(errors, errors));
        if (is_confirmed(beyond))
            guess = -beyond.xy;
    }
    vec2 flow = is_confirmed(own) ? own.xy : hidden_motion(pixel, own, guess);
    imageStore(motions, ivec3(pixel, side), vec4(best_fitting(pixel, side == 0 ? flow : -flow, own.z < sure_error), -covered(pixel)));
    imageStore(accelerations, ivec3(pixel, side), vec4(acceleration, 0.0));
}
