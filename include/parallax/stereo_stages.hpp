// The stages that stereo matchers are made of; stereo.hpp puts them together.
//
// Ownership and threading: plain values, safe on any thread; no GL context needed. Row order does not matter.
// Units: lengths and disparities are in pixels, colours in levels from 0 to 255, and every cost runs from
// 0 (a perfect match) to 1. A window is the odd side of a square.
// Later releases may retune the defaults.
#pragma once

#include <parallax/image.hpp>

#include <optional>
#include <variant>

namespace parallax {

/// The mean absolute difference of the three channels.
struct ColourCost {
    /// The difference that costs 1, as do all larger ones; 1 to 255.
    float limit = 20;
    friend bool operator==(const ColourCost&, const ColourCost&) = default;
};

/// A blend of the colour difference and the difference of the horizontal luma gradients.
struct ColourGradientCost {
    /// Each 1 to 255.
    float colour_limit = 16;
    float gradient_limit = 2;
    /// 0 to 1.
    float gradient_share = 0.7F;
    friend bool operator==(const ColourGradientCost&, const ColourGradientCost&) = default;
};

/// The luma difference, forgiving shifts of up to half a pixel.
struct BirchfieldTomasiCost {
    /// 1 to 255.
    float limit = 10;
    friend bool operator==(const BirchfieldTomasiCost&, const BirchfieldTomasiCost&) = default;
};

/// The share of neighbours that are darker than the centre in only one image. Unmoved by exposure.
struct CensusCost {
    /// Odd sides up to 15, and 3 to 65 pixels in all.
    Size window{5, 7};
    friend bool operator==(const CensusCost&, const CensusCost&) = default;
};

/// A blend of census, which is robust, and colour, which keeps edges sharp.
struct CensusColourCost {
    CensusCost census;
    ColourGradientCost colour{40, 1.6F, 0.8F};
    /// 0 to 1.
    float census_share = 0.62F;
    friend bool operator==(const CensusColourCost&, const CensusColourCost&) = default;
};

using Cost = std::variant<ColourCost, ColourGradientCost, BirchfieldTomasiCost, CensusCost, CensusColourCost>;

/// The mean over a window.
struct BoxAggregation {
    /// 3 to 63, as for every aggregation.
    int window = 7;
    friend bool operator==(const BoxAggregation&, const BoxAggregation&) = default;
};

/// The guided filter, with the left image's colours as its guide.
struct GuidedAggregation {
    int window = 7;
    /// Colours that vary by less are smoothed over: the root of the filter's epsilon. 0.5 to 1000.
    float colour_sigma = 6;
    friend bool operator==(const GuidedAggregation&, const GuidedAggregation&) = default;
};

/// A mean whose weights are Gaussian in distance and in the left image's colour difference.
struct BilateralAggregation {
    int window = 15;
    /// Each 0.5 to 1000.
    float distance_sigma = 3;
    float colour_sigma = 32;
    friend bool operator==(const BilateralAggregation&, const BilateralAggregation&) = default;
};

/// Adaptive support weights: the product of bilateral weights in the left and in the right window.
struct AdaptiveAggregation {
    int window = 11;
    /// Each 0.5 to 1000.
    float distance_sigma = 5;
    float colour_sigma = 55;
    friend bool operator==(const AdaptiveAggregation&, const AdaptiveAggregation&) = default;
};

/// std::monostate is none.
using Aggregation = std::variant<std::monostate, BoxAggregation, GuidedAggregation, BilateralAggregation,
                                 AdaptiveAggregation>;

/// What an optimiser charges when neighbours differ in disparity.
struct Smoothness {
    /// For a difference of one, from 0 to `jump_penalty`.
    float step_penalty = 0.55F;
    /// For a large difference, 0.02 to 5.
    float jump_penalty = 4.5F;
    /// The colour step between the neighbours that halves `jump_penalty`; 0.5 to 10000.
    float edge_contrast = 12;
    friend bool operator==(const Smoothness&, const Smoothness&) = default;
};

/// Every difference above one is a jump.
struct SemiGlobalMatching {
    /// With `automatic`, a coarse match shortlists 32 disparities for each tile of 16x16 pixels, and only
    /// those are searched. That takes 4 paths, no aggregation and over 32 disparities; otherwise the search
    /// is full.
    enum class Search { full, automatic };

    Smoothness smoothness;
    /// 4 or 8.
    int paths = 4;
    Search search = Search::full;
    friend bool operator==(const SemiGlobalMatching&, const SemiGlobalMatching&) = default;
};

/// Hierarchical. The penalty grows by a step for each disparity of difference until it is that of a jump.
struct BeliefPropagation {
    enum class Messages { u16, f32 };

    Smoothness smoothness{0.16F, 1.5F, 18};
    /// 1 to 8.
    int levels = 5;
    /// At each level, 2 to 64. One iteration updates one colour of a checkerboard.
    int iterations = 5;
    Messages messages = Messages::u16;
    /// What a cost of 1 is in a 16-bit message, at least 1; 0 takes the largest that cannot overflow.
    float message_scale = 0;
    friend bool operator==(const BeliefPropagation&, const BeliefPropagation&) = default;
};

/// std::monostate is none.
using Optimiser = std::variant<std::monostate, SemiGlobalMatching, BeliefPropagation>;

/// Finds a cost for every pixel and disparity, and then smooths that volume.
struct VolumeMatcher {
    Cost cost = CensusColourCost();
    Aggregation aggregation;
    Optimiser optimiser;
    /// 1, or 2 to pool the costs of 2x2 pixels into one point. Disparities keep their spacing. Aggregation
    /// then counts its window in points, and the map is enlarged along the image's edges after the fill.
    int stride = 1;
    /// With a stride of 2, pool only the two pixels on each point's diagonal.
    bool diagonal_pooling = false;
    friend bool operator==(const VolumeMatcher&, const VolumeMatcher&) = default;
};

/// Sums absolute differences of prefiltered luma over a window, and stores no volume.
struct BlockMatcher {
    enum class Prefilter { sobel, normalised };

    /// 3 to 51.
    int window = 7;
    Prefilter prefilter = Prefilter::sobel;
    /// Responses are clamped to plus or minus this, 1 to 63.
    int cap = 31;
    /// A window whose absolute responses sum to less is unknown; 0 to 100000.
    int texture_threshold = 10;
    friend bool operator==(const BlockMatcher&, const BlockMatcher&) = default;
};

/// The cheapest disparity wins. After an optimiser, its fraction comes from the images themselves.
struct Selection {
    /// A pixel is unknown if a disparity more than 1 away costs within this share of the winner. 0 (off)
    /// to 1.
    float uniqueness = 0;
    bool subpixel = true;
    friend bool operator==(const Selection&, const Selection&) = default;
};

/// Makes a pixel unknown if the right image's disparity at its match is another.
struct ConsistencyCheck {
    /// 0 to 64. A run compares whole disparities, so there only its whole part counts.
    float tolerance = 1;
    friend bool operator==(const ConsistencyCheck&, const ConsistencyCheck&) = default;
};

/// Makes small islands unknown. After an optimiser, only the pixels at which the two images agree count.
struct SpeckleRemoval {
    /// The largest island to remove, 1 to 1000000 pixels; at most a sixteenth of the image counts.
    int area = 80;
    /// Neighbours that differ by no more are of one island; 0 to 64.
    float tolerance = 1;
    friend bool operator==(const SpeckleRemoval&, const SpeckleRemoval&) = default;
};

/// Gives each unknown pixel the farther of its row's nearest known neighbours, so that the map is dense.
struct OcclusionFill {
    friend bool operator==(const OcclusionFill&, const OcclusionFill&) = default;
};

/// Replaces each disparity by a plane fitted robustly to the similar pixels around it, which carries slanted
/// surfaces into filled regions and refines the rest below a pixel.
struct PlaneFit {
    /// How far a matched pixel looks, 2 to 128; a filled one looks twice as far.
    int radius = 36;
    /// The mean channel difference at which a weight falls to 1/e; 0.5 to 1000.
    float colour_sigma = 6.1F;
    /// How far from the plane a disparity still counts, 0.1 to 16.
    float tolerance = 1;
    /// 1 to 8.
    int iterations = 1;
    friend bool operator==(const PlaneFit&, const PlaneFit&) = default;
};

/// The median of the neighbours, weighted by likeness of colour, then averaged with those close to it.
struct WeightedMedian {
    /// 3 to 25. A window above 5 is sampled at 5x5 points.
    int window = 13;
    /// The mean channel difference at which a weight falls to 1/e; 0.5 to 1000.
    float colour_sigma = 10;
    friend bool operator==(const WeightedMedian&, const WeightedMedian&) = default;
};

/// Moves disparity edges onto image edges: a pixel at an edge takes its own or a neighbour's disparity,
/// whichever the similar pixels around it support best.
struct DisparityBilateralFilter {
    /// 3 to 63.
    int window = 7;
    /// 1 to 16.
    int iterations = 1;
    /// 0.5 to 1000.
    float colour_sigma = 10;
    /// As shares of the disparity count, 0 to 1: the least step that is an edge, and the most that one
    /// neighbour's disagreement counts.
    float edge_share = 0.1F;
    float limit_share = 0.2F;
    friend bool operator==(const DisparityBilateralFilter&, const DisparityBilateralFilter&) = default;
};

/// Those that are present run in this order.
struct Refinement {
    std::optional<ConsistencyCheck> consistency;
    std::optional<SpeckleRemoval> speckle;
    std::optional<OcclusionFill> fill;
    std::optional<PlaneFit> planes;
    std::optional<WeightedMedian> median;
    std::optional<DisparityBilateralFilter> bilateral;
    friend bool operator==(const Refinement&, const Refinement&) = default;
};

} // namespace parallax
