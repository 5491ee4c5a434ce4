#include "common/stereo_parameters.hpp"

#include <array>

namespace parallax::tools {
namespace {

using O = StereoOptions;

/// The stage of this type, wherever the options have one.
template <class Stage>
Stage* find(O& options) {
    Stage* found = nullptr;
    const auto offer = [&](auto& candidate) {
        if constexpr (std::is_same_v<decltype(candidate), Stage&>)
            found = &candidate;
    };
    std::visit(offer, options.matcher);
    offer(options.selection);
    auto* volume = std::get_if<VolumeMatcher>(&options.matcher);
    if (!volume)
        return found;
    std::visit(offer, volume->cost);
    std::visit(offer, volume->aggregation);
    std::visit(offer, volume->optimiser);
    if (auto* blend = std::get_if<CensusColourCost>(&volume->cost)) {
        offer(blend->census);
        offer(blend->colour);
    }
    if (auto* sgm = std::get_if<SemiGlobalMatching>(&volume->optimiser))
        offer(sgm->smoothness);
    if (auto* bp = std::get_if<BeliefPropagation>(&volume->optimiser))
        offer(bp->smoothness);
    return found;
}

/// A row for whichever of these members the options have.
template <class Value, class... Stages>
Parameter<O> row(std::string flag, std::string help, Domain domain, Value Stages::*... members) {
    return parameter<O>(std::move(flag), std::move(help), std::move(domain), [=](O& options) {
        Value* found = nullptr;
        ((found = find<Stages>(options) ? &(find<Stages>(options)->*members) : found), ...);
        return found;
    });
}

Parameter<O> census_side(std::string flag, std::string help, int Size::*side) {
    return parameter<O>(std::move(flag), std::move(help), integers(1, 15), [=](O& options) {
        auto* census = find<CensusCost>(options);
        return census ? &(census->window.*side) : nullptr;
    });
}

/// A row that picks an alternative, which starts from its defaults unless it was there already.
template <class... Stages>
Parameter<O> stage(std::string flag, std::string help, const std::vector<std::string>& words,
                   std::variant<Stages...> VolumeMatcher::*member) {
    return {std::move(flag), std::move(help), choices(words),
            [=](O options) {
                const auto* volume = find<VolumeMatcher>(options);
                return volume ? std::optional<double>((volume->*member).index()) : std::nullopt;
            },
            [=](O& options, double value) {
                const std::array alternatives{std::variant<Stages...>(Stages())...};
                auto& choice = find<VolumeMatcher>(options)->*member;
                if (const auto index = static_cast<std::size_t>(value); index != choice.index())
                    choice = alternatives.at(index);
            }};
}

Domain off_or_on() {
    return choices({"off", "on"});
}

template <class Stage>
Parameter<O> refinement_switch(std::string word, std::string help, std::optional<Stage> Refinement::*member) {
    return {std::move(word), std::move(help), off_or_on(),
            [=](const O& options) { return std::optional<double>((options.refinement.*member).has_value()); },
            [=](O& options, double on) {
                std::optional<Stage>& present = options.refinement.*member;
                present = on != 0 ? std::optional(present.value_or(Stage())) : std::nullopt;
            }};
}

template <class Stage, class Value>
Parameter<O> refinement_row(std::string flag, std::string help, Domain domain,
                            std::optional<Stage> Refinement::*owner, Value Stage::*member) {
    return parameter<O>(std::move(flag), std::move(help), std::move(domain), [=](O& options) {
        std::optional<Stage>& present = options.refinement.*owner;
        return present ? &(*present.*member) : nullptr;
    });
}

} // namespace

Domain stereo_methods() {
    return choices({"sgm", "bm", "bp", "box", "guided", "bilateral", "asw"});
}

const Parameters<O>& matcher_parameters() {
    static const Parameters<O> table{
        stage("--cost", "Matching cost; bt is Birchfield-Tomasi",
              {"colour", "colour-gradient", "bt", "census", "census-colour"}, &VolumeMatcher::cost),
        stage("--aggregation", "Filter over the costs", {"none", "box", "guided", "bilateral", "asw"},
              &VolumeMatcher::aggregation),
        stage("--optimiser", "Smoothness over the image", {"none", "sgm", "bp"}, &VolumeMatcher::optimiser),
        row("--stride", "2 pools the costs of 2x2 pixels", one_of({1, 2}), &VolumeMatcher::stride),
        row("--diagonal-pooling", "Pools only two of those pixels", off_or_on(),
            &VolumeMatcher::diagonal_pooling),

        row("--colour-limit", "Largest colour difference that counts", reals(1, 255), &ColourCost::limit,
            &ColourGradientCost::colour_limit, &BirchfieldTomasiCost::limit),
        row("--gradient-limit", "Largest gradient difference that counts", reals(1, 255),
            &ColourGradientCost::gradient_limit),
        row("--gradient-share", "Weight of the gradient against colour", reals(0, 1),
            &ColourGradientCost::gradient_share),
        census_side("--census-width", "Odd width of the census window", &Size::width),
        census_side("--census-height", "Its odd height, for at most 65 pixels in all", &Size::height),
        row("--census-share", "Weight of census against colour and gradient", reals(0, 1),
            &CensusColourCost::census_share),

        row("--window", "Odd side of the aggregation's window, or of bm's (to 51)", integers(3, 63),
            &BoxAggregation::window, &GuidedAggregation::window, &BilateralAggregation::window,
            &AdaptiveAggregation::window, &BlockMatcher::window),
        row("--colour-sigma", "Colour difference that guided, bilateral and asw smooth over",
            reals(0.5, 1000), &GuidedAggregation::colour_sigma, &BilateralAggregation::colour_sigma,
            &AdaptiveAggregation::colour_sigma),
        row("--distance-sigma", "Distance that bilateral and asw smooth over", reals(0.5, 1000),
            &BilateralAggregation::distance_sigma, &AdaptiveAggregation::distance_sigma),

        row("--step-penalty", "For a change of one disparity; the worst match costs 1", reals(0, 5),
            &Smoothness::step_penalty),
        row("--jump-penalty", "For a large change", reals(0.02, 5), &Smoothness::jump_penalty),
        row("--edge-contrast", "Colour step that halves the jump penalty", reals(0.5, 10000),
            &Smoothness::edge_contrast),
        row("--paths", "Directions of sgm", one_of({4, 8}), &SemiGlobalMatching::paths),
        row("--levels", "Levels of bp", integers(1, 8), &BeliefPropagation::levels),
        row("--iterations", "Iterations of bp at each level", integers(2, 64),
            &BeliefPropagation::iterations),
        row("--messages", "Storage of bp's messages", choices({"16-bit", "float"}),
            &BeliefPropagation::messages),
        row("--message-scale", "A cost of 1 in a 16-bit message", reals(1, 3276750, {{"auto", 0}}),
            &BeliefPropagation::message_scale),

        row("--prefilter", "Prefilter of bm", choices({"sobel", "normalised"}), &BlockMatcher::prefilter),
        row("--cap", "Largest response of bm's prefilter", integers(1, 63), &BlockMatcher::cap),
        row("--texture-threshold", "Least summed response in bm's window", integers(0, 100000),
            &BlockMatcher::texture_threshold),

        row("--uniqueness", "Share by which a rival must cost more than the winner", reals(0, 1),
            &Selection::uniqueness),
        row("--subpixel", "Fractional disparities", off_or_on(), &Selection::subpixel),
    };
    return table;
}

const Parameters<O>& refinement_switches() {
    static const Parameters<O> table{
        refinement_switch("consistency", "Left-right check", &Refinement::consistency),
        refinement_switch("speckle", "Speckle removal", &Refinement::speckle),
        refinement_switch("fill", "Occlusion fill", &Refinement::fill),
        refinement_switch("planes", "Plane fit", &Refinement::planes),
        refinement_switch("median", "Weighted median", &Refinement::median),
        refinement_switch("bilateral", "Disparity bilateral filter", &Refinement::bilateral),
    };
    return table;
}

const Parameters<O>& refinement_parameters() {
    using Filter = DisparityBilateralFilter;
    static const Parameters<O> table{
        refinement_row("--consistency-tolerance", "Largest disagreement of the two views", reals(0, 64),
                       &Refinement::consistency, &ConsistencyCheck::tolerance),
        refinement_row("--speckle-area", "Largest island to remove", integers(1, 1000000),
                       &Refinement::speckle, &SpeckleRemoval::area),
        refinement_row("--speckle-tolerance", "Largest step within an island", reals(0, 64),
                       &Refinement::speckle, &SpeckleRemoval::tolerance),
        refinement_row("--plane-radius", "How far the plane fit looks", integers(2, 128), &Refinement::planes,
                       &PlaneFit::radius),
        refinement_row("--plane-sigma", "Colour difference that it smooths over", reals(0.5, 1000),
                       &Refinement::planes, &PlaneFit::colour_sigma),
        refinement_row("--plane-tolerance", "Distance from the plane that still counts", reals(0.1, 16),
                       &Refinement::planes, &PlaneFit::tolerance),
        refinement_row("--plane-iterations", "Its iterations", integers(1, 8), &Refinement::planes,
                       &PlaneFit::iterations),
        refinement_row("--median-window", "Odd side of the median's window", integers(3, 25),
                       &Refinement::median, &WeightedMedian::window),
        refinement_row("--median-sigma", "Colour difference that the median smooths over", reals(0.5, 1000),
                       &Refinement::median, &WeightedMedian::colour_sigma),
        refinement_row("--filter-window", "Odd side of the disparity bilateral filter's window",
                       integers(3, 63), &Refinement::bilateral, &Filter::window),
        refinement_row("--filter-iterations", "Its iterations", integers(1, 16), &Refinement::bilateral,
                       &Filter::iterations),
        refinement_row("--filter-sigma", "Colour difference that it smooths over", reals(0.5, 1000),
                       &Refinement::bilateral, &Filter::colour_sigma),
        refinement_row("--filter-edge", "Least step that it touches, as a share of the disparities",
                       reals(0, 1), &Refinement::bilateral, &Filter::edge_share),
        refinement_row("--filter-limit", "Most that a neighbour's disagreement counts, as such a share",
                       reals(0, 1), &Refinement::bilateral, &Filter::limit_share),
    };
    return table;
}

} // namespace parallax::tools
