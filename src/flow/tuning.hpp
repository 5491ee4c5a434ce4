// The constants that are not options. Brightness runs from 0 to 255; lengths are in the level's pixels.
// tools/training/fit.py fits them together and rewrites them here: see docs/learned.md.
#pragma once

namespace parallax::flow {

struct MatchTuning {
    /// A pixel's weight in its patch falls with its contrast to the centre, and with its squared distance.
    float contrast_falloff = 0.536F;
    float distance_falloff = 0.0728F;
    /// At level 0: the variance that is noise to the correlation, and that at which texture gives half trust.
    float noise_variance = 1.82F;
    float texture_variance = 0.0131F;
    /// Averaging leaves less noise at each coarser level.
    float noise_per_level = 0.532F;
    /// The cost of each pixel's distance from the coarser level's flow, up to a limit.
    float prior_penalty = 0.000752F;
    float prior_limit = 15.4F;
    /// The cost of a patch that has left the frame. A perfect match costs 0, an unrelated patch about 1.
    float outside_cost = 0.632F;
    /// How far around the patch the coarser flow is read, for candidates and for the slope.
    float reach = 14.7F;
    /// The share of that slope that stretches the patch, and the most that it may.
    float stretch_gain = 1.34F;
    float stretch_limit = 0.147F;
    /// Gauss-Newton's step length, and what is added to its Hessian's diagonal.
    float descent_gain = 1.02F;
    float descent_damping = 0.0078F;
    /// Candidates nearer than this to the start are skipped.
    float distinct_distance = 0.4F;
    /// With a single trial, half of this loses fast things.
    float random_radius = 33;
    /// How quickly trust falls with one minus the correlation.
    float trust_falloff = 12.1F;
};

struct CheckTuning {
    /// The round trip's miss that halves a patch's trust at level 0. Coarser levels allow more.
    float tolerance = 0.471F;
    float tolerance_per_level = 1.47F;
    /// The same for its departure from its neighbours, which may also grow with the flow's length.
    float bend = 2.88F;
    float bend_per_level = 1.59F;
    float relative_bend = 0.0345F;
};

struct FillTuning {
    /// Patches with less trust are filled.
    float least_trust = 0.2F;
    /// The spiral's radius in cells, and the power that spreads the samples along it.
    float spiral_radius = 28.4F;
    float radius_power = 1.44F;
    /// A sample's weight falls with its distance, its contrast to the patch, the contrast of what lies
    /// between them, and its speed.
    float distance_falloff = 0.0748F;
    float contrast_falloff = 2.95F;
    float obstacle_falloff = 3.99F;
    float speed_falloff = 0.0177F;
    /// How sharply a sample fades with its squared distance from the prior, and then from the last fit.
    float first_outlier_falloff = 0.0131F;
    float outlier_falloff = 0.25F;
    /// The weight of the coarser level's flow, and the pull of the slope towards zero.
    float prior_weight = 1.43e-9F;
    float slope_ridge = 0.0093F;
    /// What remains of both contrast terms for a patch that leaves the frame.
    float leaving_edge_awareness = 0.307F;
};

struct DensifyTuning {
    /// Brightness errors below this are noise.
    float least_error = 0.717F;
    /// Added to each patch's trust, so that filled patches count too.
    float least_trust = 0.47F;
    float distance_falloff = 0.649F;
    float contrast_falloff = 0.234F;
};

struct RefineTuning {
    int sweeps = 3;
    float over_relaxation = 1.78F;
    /// The squared gradient below which normalisation stops amplifying.
    float contrast_floor = 0.151F;
    /// The data terms' weight at no trust, and the trust at which half of the rest is regained.
    float untrusted_weight = 0.507F;
    float half_trust = 1.14F;
    /// How quickly smoothness falls at an image edge.
    float edge_falloff = 0.0575F;
    /// The shapes of the robust penalties: see robust_weight in smoothness.glsl.
    float smoothness_epsilon = 0.000112F;
    float smoothness_concavity = 0.141F;
    float data_epsilon = 0.03F;
    float data_concavity = 0.967F;
    /// The pull of the increment towards zero, which keeps every system solvable.
    float anchor = 0.0297F;
    /// More of it for each unit by which the data weights exceed the smoothness that should restrain them.
    float excess_anchor = 0.3F;
};

struct ConfidenceTuning {
    /// The round trip's miss, in full-resolution pixels, that halves the confidence.
    float tolerance = 1.5F;
    /// How much a bend in the flow counts as a miss, and over what distance it is measured.
    float boundary_weight = 0.5F;
    float boundary_reach = 4;
    /// The patch trust at which confidence is about halved.
    float half_trust = 0.1F;
    /// The local variance of the smoothed image that halves it.
    float half_variance = 0.3F;
    /// Of the 3x3 taps that measure it, in the finest level's pixels.
    float tap_spacing = 3;
    /// The ratio of the structure tensor's eigenvalues, over those taps, that halves it.
    float half_isotropy = 0.012F;
    /// The same three on a coarser level, for what has no texture of its own. That takes a stricter
    /// tolerance, and is halved by this change of brightness along the flow.
    float wide_half_variance = 4;
    float wide_tap_spacing = 3;
    float wide_half_isotropy = 0.03F;
    float wide_tolerance = 0.75F;
    float half_difference = 8;
    /// For a learned flow, which carries motion much further and has judged small misses itself.
    float learned_tolerance = 8;
    float learned_half_variance = 0.6F;
    float learned_tap_spacing = 32;
    float learned_half_isotropy = 0.004F;
};

struct Tuning {
    MatchTuning match;
    CheckTuning check;
    FillTuning fill;
    DensifyTuning densify;
    RefineTuning refine;
    ConfidenceTuning confidence;
};

} // namespace parallax::flow
