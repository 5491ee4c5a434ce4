// The constants that are not options. Brightness runs from 0 to 255; lengths are in the level's pixels.
// They were fitted together, by an evolution strategy, on the scenes named in docs/performance.md.
#pragma once

namespace parallax::flow {

struct MatchTuning {
    /// A pixel's weight in its patch falls with its contrast to the centre, and with its squared distance.
    float contrast_falloff = 1.5F;
    float distance_falloff = 0.14F;
    /// The variance that is noise to the correlation, and the variance at which texture earns half trust.
    float noise_variance = 0.35F;
    float texture_variance = 0.12F;
    /// Averaging leaves less noise at each coarser level.
    float noise_per_level = 0.7F;
    /// The cost of each pixel's distance from the coarser level's flow, up to a limit.
    float prior_penalty = 0.001F;
    float prior_limit = 10;
    /// The same for the distance from each neighbour's flow, during propagation.
    float disagreement_penalty = 0.005F;
    float disagreement_limit = 3;
    /// The cost of a patch that has left the frame. A perfect match costs 0, an unrelated patch about 1.
    float outside_cost = 0.72F;
    /// How far around the patch the coarser flow is read, for candidates and for the slope.
    float reach = 10;
    /// The share of that slope that stretches the patch, and the most that it may.
    float stretch_gain = 0.6F;
    float stretch_limit = 0.15F;
    float descent_gain = 1.2F;
    float descent_damping = 0.02F;
    float distinct_distance = 0.3F;
    float trust_falloff = 3;
    float random_radius = 6, trust_nb = 0.5F;
};

struct RepairTuning {
    /// The round trip may miss by this many pixels, and this share of the flow.
    float tolerance = 0.3F;
    float relative_tolerance = 0.005F;
    /// Coarse levels only seed finer ones, so they forgive more.
    float tolerance_per_level = 1.7F;
    /// Below the first trust a patch is replaced, above the second it is kept, and between them blended.
    float replace_below = 0.13F;
    float keep_above = 0.21F;
    /// The spiral's radius in cells, and the power that spreads the samples along it.
    float radius = 12.6F;
    float radius_power = 0.78F;
    /// A sample's weight falls with its distance, its contrast to the patch, and its speed.
    float distance_falloff = 0.24F;
    float contrast_falloff = 1.64F;
    float speed_falloff = 0.044F;
    /// How sharply a sample fades with its squared distance from the prior, and then from the last fit.
    float first_outlier_falloff = 0.125F;
    float outlier_falloff = 0.125F;
    /// The weight of the coarser level's flow, and the pull of the slope towards zero.
    float prior_weight = 7e-7F;
    float slope_ridge = 0.05F;
    float between = 0.2F, first_power = 0.22F;
};

struct DensifyTuning {
    /// Brightness errors below this are noise; a flow that leaves the frame is charged the other.
    float least_error = 0.5F;
    float outside_error = 1;
    float least_trust = 0.22F;
    float distance_falloff = 0.8F;
    float contrast_falloff = 0.14F;
};

struct RefineTuning {
    int sweeps = 3;
    float over_relaxation = 1.79F;
    /// The warped target's share in the image that is differentiated.
    float target_share = 0.7F;
    /// The squared gradient below which normalisation stops amplifying.
    float contrast_floor = 0.16F;
    /// The data terms' weight at no trust, and the trust at which half of the rest is regained.
    float doubted_weight = 0.19F;
    float half_trust = 0.5F;
    /// How quickly smoothness gives way at an image edge.
    float edge_falloff = 0.067F;
    /// The shapes of the robust penalties: see robust_weight in smoothness.glsl.
    float smoothness_epsilon = 3.3e-4F;
    float smoothness_concavity = 0.13F;
    float data_epsilon = 0.012F;
    float data_concavity = 0.8F;
    /// The pull of the increment towards zero: always, and at full trust.
    float anchor = 0.023F;
    float trusted_anchor = 0.27F;
};

struct ConfidenceTuning {
    /// The round trip's miss, in full-resolution pixels, that halves the confidence.
    float tolerance = 1.5F;
    /// How much a bend in the flow counts as a miss, and over what distance it is measured.
    float boundary_weight = 0.5F;
    float boundary_reach = 4;
    float half_trust = 0.1F;
};

struct Tuning {
    MatchTuning match;
    RepairTuning repair;
    DensifyTuning densify;
    RefineTuning refine;
    ConfidenceTuning confidence;
    float halo = 4, samples = 64, fits = 3, cycles = 1, randoms = 2, rev = 0, per_warp = 3, small = 2500,
          px = 8, fine_px = 4, rpx = 8, last_rounds = 1, last_patch = 4, last_stride = 4, last_it = 2,
          pit = 2, jump = 1, jumpk = 2, cover = 2, minside = 14, last_keep = 1, hi = 3, hi_rounds = 1,
          seed = 0, last_randoms = 0;
};

} // namespace parallax::flow
