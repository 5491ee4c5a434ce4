// Colours the new frame. Each pixel averages what its candidate paths predict, by how likely each is. That
// corrects the flow's edges, and where no path fits, the result is blurred instead of broken up.
#include "imaging/cubic.glsl"
#include "video/backdrop.glsl"
#include "video/candidates.glsl"
#include "video/motions.glsl"

layout(local_size_x = 16, local_size_y = 8) in;

// As compare.comp writes them.
uniform sampler2DArray mismatches;
uniform writeonly image2D blended;
// In grey levels: how much the colours that were averaged differ.
layout(r16f) uniform writeonly image2D doubts;

// A frame's own motion at a path's end agrees half if it is off by these pixels, plus this share of the path's.
const float agreement_pixels = 3.4;
const float agreement_share = 0.12;
// A motion that disagrees is another surface's, which hides the path's end as far as that motion is trusted.
// Trust has halved at this mismatch, in bits, and never falls below the least.
const float half_trust = 5.3;
const float least_trust = 0.78;
// An end's visibility, in bits, rises with its own motion's mismatch, since what has no partner is likely to be
// seen by this frame alone. It falls under an overlay, and outside the frame.
const float partnerless_gain = 0.13;
const float covered_loss = 7.0;
const float outside_loss = 10.0;

// A path's cost, in bits: for each bit of mismatch in the window, which has this reach, and at the pixel.
const float window_cost = 1.4;
const float window_reach = 2.0;
const float pixel_cost = 0.45;
// Where one frame hides the point, the two are meant to differ: this share of a higher cost is waived.
const float hidden_cost = 5.6;
const float hidden_relief = 0.34;
// With an overlay at one end, or an end outside the frame, the cost is at most this.
const float unseen_cost = 3.8;
// The cost if that is so at both ends. Then what is taken off for agreement, for being in front, for a stray and
// for standing still.
const float covered_cost = 8.0;
const float agreement_gain = 1.6;
const float near_gain = 6.5;
const float stray_gain = 5.0;
const float still_gain = 1.8;

// Sharper than Catmull-Rom, to make up for the averaging.
const float sharpness = 0.72;
// The spread of the paths that halves the detail: these pixels, and this share of their mean.
const float detail_pixels = 2.5;
const float detail_share = 0.3;

struct End {
    vec4 colour;
    // From 0 to 1.
    float agreement, trust, stray, covered, outside;
    float visibility;
};

End end_of(int side, ivec2 pixel, vec4 path, bool stands_still) {
    vec2 position = position_in(side, vec2(pixel), path);
    vec4 own = motion_at(side, position);
    End end;
    end.colour = colour_at(side, position);
    end.agreement = 1.0 - rising(distance(own.xy, path.xy), agreement_pixels + agreement_share * length(path.xy));
    end.trust = 1.0 - rising(own.z, half_trust);
    end.stray = max(own.w, 0.0);
    end.covered = stands_still ? 0.0 : max(-own.w, 0.0);
    float hidden = (1.0 - end.agreement) * mix(least_trust, 1.0, end.trust);
    end.outside = float(!inside(ivec2(round(position)), size));
    end.visibility = sqrt(1.001 - hidden) *
                     exp2(partnerless_gain * own.z - covered_loss * end.covered - outside_loss * end.outside);
    return end;
}

float cost_of(End a, End b, float window, float near) {
    float cost = window_cost * window + pixel_cost * mismatch(a.colour, b.colour);
    float imbalance = (a.visibility - b.visibility) / (a.visibility + b.visibility);
    cost -= hidden_relief * imbalance * imbalance * max(cost - hidden_cost, 0.0);
    vec2 unseen = max(vec2(a.covered, b.covered), vec2(a.outside, b.outside));
    cost -= max(unseen.x, unseen.y) * max(cost - unseen_cost, 0.0);
    float in_front = near_gain * near * min(a.trust, b.trust) + stray_gain * min(a.stray, b.stray);
    return cost + covered_cost * min(unseen.x, unseen.y) - agreement_gain * (a.agreement + b.agreement) -
           in_front * min(a.agreement, b.agreement);
}

// Of four candidates.
vec4 window_mismatches(ivec2 pixel, int layer) {
    vec2 centre = vec2(pixel) + 0.5, to_unit = 0.5 / vec2(textureSize(mismatches, 0).xy);
    vec4 sum = textureLod(mismatches, vec3(centre * to_unit, layer), 0.0);
    for (int i = 0; i < 4; ++i)
        sum += textureLod(mismatches, vec3((centre + window_reach * corner(i)) * to_unit, layer), 0.0);
    return sum / 5.0;
}

// What a cubic filter adds to a bilinear one. Its middle two weights are positive, so one bilinear tap serves
// both: 9 taps for 16.
vec4 detail_at(int side, vec2 position) {
    vec2 base = floor(position);
    vec4 wx = cubic_weights(position.x - base.x, sharpness),
         wy = cubic_weights(position.y - base.y, sharpness);
    vec3 across = vec3(wx.x, wx.y + wx.z, wx.w), down = vec3(wy.x, wy.y + wy.z, wy.w);
    vec3 xs = base.x + vec3(-1.0, wx.z / across.y, 2.0), ys = base.y + vec3(-1.0, wy.z / down.y, 2.0);
    vec4 sum = -colour_at(side, position);
    for (int y = 0; y < 3; ++y)
        for (int x = 0; x < 3; ++x)
            sum += across[x] * down[y] * colour_at(side, vec2(xs[x], ys[y]));
    return sum;
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!inside(pixel, size))
        return;
    vec2 behind = backdrop_at(pixel);
    // Colours are summed relative to one of them, which is exact where they are all the same.
    vec4 base, colour = vec4(0.0), mean_path = vec4(0.0), windows;
    float total = 0.0, colour_squares = 0.0, path_squares = 0.0, mean_share = 0.0;
    for (int candidate = 0; candidate < candidates; ++candidate) {
        if (candidate % 4 == 0)
            windows = window_mismatches(pixel, candidate / 4);
        bool stands_still = candidate == standing_still;
        vec4 path = candidate_path(pixel, candidate);
        End a = end_of(0, pixel, path, stands_still), b = end_of(1, pixel, path, stands_still);
        if (candidate == 0)
            base = a.colour;
        float cost = cost_of(a, b, windows[candidate % 4], nearness(path.xy, behind));
        float weight = exp2((stands_still ? still_gain : 0.0) - cost);
        float share = time * b.visibility / mix(a.visibility, b.visibility, time);
        vec4 before = a.colour - base, after = b.colour - base;
        total += weight;
        colour += weight * mix(before, after, share);
        colour_squares += weight * mix(dot(before, before), dot(after, after), share);
        mean_path += weight * path;
        path_squares += weight * dot(path.xy, path.xy);
        mean_share += weight * share;
    }
    colour /= total;
    mean_path /= total;
    float variance = colour_squares / total - dot(colour, colour);
    imageStore(doubts, pixel, vec4(255.0 * sqrt(clamp(variance / 3.0, 0.0, 1.0))));

    float spread = sqrt(max(path_squares / total - dot(mean_path.xy, mean_path.xy), 0.0));
    vec4 detail = mix(detail_at(0, position_in(0, vec2(pixel), mean_path)),
                      detail_at(1, position_in(1, vec2(pixel), mean_path)), mean_share / total);
    detail *= 1.0 - rising(spread, length(vec2(detail_pixels, detail_share * length(mean_path.xy))));
    colour += base;
    // A lamp far above white would otherwise get a ring far below black.
    colour += max(detail, -0.5 * abs(colour));
    imageStore(blended, pixel, vec4(colour.rgb, clamp(colour.a, 0.0, 1.0)));
}
