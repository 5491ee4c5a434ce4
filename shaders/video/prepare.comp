// For each pixel of one of the two frames: its motion, corrected where the other frame hides it, and its
// acceleration. Both use the step of the clip that lies on the frame's other side, if there is one.

layout(local_size_x = 16, local_size_y = 8) in;

// From this frame to the other one and back; and the same for the frame beyond this one.
uniform sampler2D inner, inner_return, outer, outer_return;
uniform sampler2D outer_verdict;
uniform bool has_outer_step;
uniform ivec2 size;
uniform int side;
layout(rg32f) uniform writeonly image2DArray motions;
// The acceleration times its weight, and the weight.
layout(rgba16f) uniform writeonly image2DArray accelerations;

// In pixels: the round-trip error, and the acceleration, at which an acceleration's weight has halved.
const float error_scale = 3.0;
const float acceleration_scale = 32.0;
// A flow is confirmed if its error is under this many pixels, plus this share of its length.
const float tolerance_pixels = 1.0;
const float tolerance_share = 0.05;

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
    const float golden_angle = 2.39996;
    // The probes lie on a spiral that starts this many pixels away, and grows by this multiple of the error.
    const float inner_radius = 3.0, reach = 1.5;
    vec2 best = own.xy;
    // A motion that differs by more than the error is some third surface's.
    float nearest = own.z;
    for (int i = 1; i <= probes; ++i) {
        float radius = inner_radius + reach * own.z * float(i) / probes;
        vec2 offset = radius * vec2(cos(golden_angle * i), sin(golden_angle * i));
        vec3 other =
            checked_flow(inner, inner_return, clamp(pixel + ivec2(round(offset)), ivec2(0), size - 1));
        if (is_confirmed(other) && distance(other.xy, guess) < nearest) {
            nearest = distance(other.xy, guess);
            best = other.xy;
        }
    }
    return best;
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
    imageStore(motions, ivec3(pixel, side), vec4(side == 0 ? flow : -flow, 0.0, 0.0));
    imageStore(accelerations, ivec3(pixel, side), vec4(acceleration, 0.0));
}
