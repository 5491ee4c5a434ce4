#include "stress/options.hpp"

#include "stereo/stages.hpp"

namespace parallax::test {
namespace {

template <class... Choices>
void choose(Dice& dice, std::string_view name, std::variant<Choices...>& stage) {
    const std::array<std::variant<Choices...>, sizeof...(Choices)> all{Choices()...};
    if (dice.one_in(2))
        stage = all.at(dice.between(0, all.size() - 1));
    dice.note(name, stage.index());
}

template <class Stage>
bool include(Dice& dice, std::string_view name, std::optional<Stage>& stage) {
    if (dice.one_in(2))
        stage = dice.one_in(2) ? std::optional(Stage()) : std::nullopt;
    return dice.note(name, stage.has_value());
}

double vary(Dice&, std::monostate) {
    return 0;
}

template <class Difference>
requires std::same_as<Difference, ColourCost> || std::same_as<Difference, BirchfieldTomasiCost>
double vary(Dice& dice, Difference& cost) {
    dice.vary("limit", cost.limit, 1.0F, 255.0F);
    return 4;
}

double vary(Dice& dice, ColourGradientCost& cost) {
    dice.vary("colour_limit", cost.colour_limit, 1.0F, 255.0F);
    dice.vary("gradient_limit", cost.gradient_limit, 1.0F, 255.0F);
    dice.vary("gradient_share", cost.gradient_share, 0.0F, 1.0F);
    return 4;
}

double vary(Dice& dice, CensusCost& cost) {
    if (dice.one_in(2))
        do
            cost.window = {dice.between(0, 15) | 1, dice.between(0, 15) | 1};
        while (cost.window.area() < 3 || cost.window.area() > 65);
    dice.note("census", cost.window);
    dice.offer_value("census", cost.window, dice.one_of<Size>({{1, 1}, {9, 9}, {4, 5}, {3, 17}, {-3, -3}}));
    return 4;
}

double vary(Dice& dice, CensusColourCost& cost) {
    dice.vary("census_share", cost.census_share, 0.0F, 1.0F);
    vary(dice, cost.census);
    return 2 * vary(dice, cost.colour);
}

double vary(Dice& dice, BoxAggregation& box) {
    dice.vary_window("window", box.window, 3, 63);
    return box.window;
}

double vary(Dice& dice, GuidedAggregation& guided) {
    dice.vary_window("window", guided.window, 3, 63);
    dice.vary("colour_sigma", guided.colour_sigma, 0.5F, 1000.0F);
    return 8 * guided.window;
}

template <class Support>
requires std::same_as<Support, BilateralAggregation> || std::same_as<Support, AdaptiveAggregation>
double vary(Dice& dice, Support& support) {
    dice.vary_window("window", support.window, 3, 63);
    dice.vary("distance_sigma", support.distance_sigma, 0.5F, 1000.0F);
    dice.vary("colour_sigma", support.colour_sigma, 0.5F, 1000.0F);
    return 2 * support.window * support.window;
}

void vary(Dice& dice, Smoothness& smoothness) {
    dice.vary("jump_penalty", smoothness.jump_penalty, 0.02F, 5.0F);
    dice.vary("step_penalty", smoothness.step_penalty, 0.0F, smoothness.jump_penalty);
    dice.vary("edge_contrast", smoothness.edge_contrast, 0.5F, 10000.0F);
}

double vary(Dice& dice, SemiGlobalMatching& sgm) {
    vary(dice, sgm.smoothness);
    sgm.paths = dice.note("paths", dice.one_of({4, 8}));
    dice.offer_value("paths", sgm.paths, dice.one_of({0, 5, 16}));
    return 4 * sgm.paths;
}

double vary(Dice& dice, BeliefPropagation& bp) {
    vary(dice, bp.smoothness);
    dice.vary("levels", bp.levels, 1, 8);
    dice.vary("iterations", bp.iterations, 2, 64);
    if (dice.note("f32", dice.one_in(2))) {
        bp.messages = BeliefPropagation::Messages::f32;
        dice.offer_value("message_scale", bp.message_scale, 100.0F);
    } else if (dice.one_in(2)) {
        dice.vary("message_scale", bp.message_scale, 1.0F, stereo::largest_message_scale(bp));
    }
    return 20 * bp.iterations;
}

double vary(Dice& dice, VolumeMatcher& matcher) {
    double work = 0;
    const auto add = [&](std::string_view name, auto& stage) {
        choose(dice, name, stage);
        work += std::visit([&](auto& choice) { return vary(dice, choice); }, stage);
    };
    add("cost", matcher.cost);
    add("aggregation", matcher.aggregation);
    add("optimiser", matcher.optimiser);
    const bool adaptive = std::holds_alternative<AdaptiveAggregation>(matcher.aggregation);
    dice.vary("stride", matcher.stride, 1, adaptive ? 1 : 2);
    matcher.diagonal_pooling = dice.note("diagonal_pooling", matcher.stride == 2 && dice.one_in(2));
    if (matcher.stride == 1)
        dice.offer_value("diagonal_pooling", matcher.diagonal_pooling, true);
    return work / matcher.stride;
}

double vary(Dice& dice, BlockMatcher& matcher) {
    dice.vary_window("window", matcher.window, 3, 51);
    if (dice.note("normalised", dice.one_in(2)))
        matcher.prefilter = BlockMatcher::Prefilter::normalised;
    dice.vary("cap", matcher.cap, 1, 63);
    dice.vary("texture_threshold", matcher.texture_threshold, 0, 100000);
    return 2 * matcher.window;
}

} // namespace

double draw_options(Dice& dice, FlowOptions& options) {
    options = FlowOptions(static_cast<Preset>(dice.note("preset", dice.between(0, 2))));
    dice.vary("finest level", options.finest_level, 0, 8);
    if (dice.one_in(3)) {
        options.coarsest_level = dice.note("coarsest level", dice.between(options.finest_level, 12));
        dice.offer_value("coarsest level", options.coarsest_level,
                         options.finest_level > 0 ? options.finest_level - 1 : 13);
    }
    if (dice.note("unchecked", dice.one_in(5)))
        options.finest_checked_level = FlowOptions::never;
    else
        dice.vary("checked level", options.finest_checked_level, 0, 12);
    dice.vary("largest motion", options.max_motion, 0.0F, 16384.0F);
    dice.vary_structure("patch size", options.patch_size, {4, 7, 16});
    dice.vary("patch stride", options.patch_stride, 2, options.patch_size);
    dice.vary("search iterations", options.search_iterations, 0, 64);
    dice.vary("propagation rounds", options.propagation_rounds, 0, 4);
    dice.vary("random trials", options.random_trials, 0, 32);
    dice.vary("fill rounds", options.fill_rounds, 1, 8);
    dice.vary_structure("fill samples", options.fill_samples, {8, 37, 256});
    dice.vary("refinement iterations", options.refinement_iterations, 0, 64);
    dice.vary("intensity weight", options.intensity_weight, 0.0F, 1000.0F);
    dice.vary("gradient weight", options.gradient_weight, 0.0F, 1000.0F);
    dice.vary("smoothness weight", options.smoothness_weight, 0.0F, 1000.0F);

    const double overlap = static_cast<double>(options.patch_size) / options.patch_stride;
    const int matches = (8 + options.search_iterations + options.random_trials) *
                        (1 + options.fill_rounds * options.propagation_rounds);
    const double filling =
        100.0 * options.fill_rounds * options.fill_samples / (options.patch_stride * options.patch_stride);
    return (10 * overlap * overlap * matches + filling + 300 * options.refinement_iterations) /
           (1 << options.finest_level);
}

void draw_range(Dice& dice, DisparityRange& range) {
    range = {dice.one_of({0, 0, dice.between(-40, 40), dice.between(-40, 0)}), dice.between(1, 70)};
    if (dice.one_in(5))
        dice.vary("minimum", range.minimum, -16384, 16384);
    if (dice.one_in(2))
        dice.vary("count", range.count, 1, 2048);
    dice.note("range", concat(range.minimum, '+', range.count));
}

double draw_options(Dice& dice, Refinement& refinement) {
    double work = 100;
    if (include(dice, "consistency", refinement.consistency))
        dice.vary("consistency tolerance", refinement.consistency->tolerance, 0.0F, 64.0F);
    if (auto& speckle = refinement.speckle; include(dice, "speckle", speckle)) {
        dice.vary("speckle area", speckle->area, 1, 1000000);
        dice.vary("speckle tolerance", speckle->tolerance, 0.0F, 64.0F);
    }
    include(dice, "fill", refinement.fill);
    if (auto& planes = refinement.planes; include(dice, "planes", planes)) {
        dice.vary("radius", planes->radius, 2, 128);
        dice.vary("plane sigma", planes->colour_sigma, 0.5F, 1000.0F);
        dice.vary("plane tolerance", planes->tolerance, 0.1F, 16.0F);
        dice.vary("plane iterations", planes->iterations, 1, 8);
        work += 2000 * planes->iterations;
    }
    if (auto& median = refinement.median; include(dice, "median", median)) {
        dice.vary_window("median window", median->window, 3, 25);
        dice.vary("median sigma", median->colour_sigma, 0.5F, 1000.0F);
        work += 500;
    }
    if (auto& filter = refinement.bilateral; include(dice, "bilateral", filter)) {
        dice.vary_window("filter window", filter->window, 3, 63);
        dice.vary("filter iterations", filter->iterations, 1, 16);
        dice.vary("filter sigma", filter->colour_sigma, 0.5F, 1000.0F);
        dice.vary("edge share", filter->edge_share, 0.0F, 1.0F);
        dice.vary("limit share", filter->limit_share, 0.0F, 1.0F);
        work += 4 * filter->iterations * filter->window * filter->window;
    }
    return work;
}

double draw_options(Dice& dice, StereoOptions& options) {
    options = dice.one_in(3)
                  ? StereoOptions(static_cast<Preset>(dice.note("preset", dice.between(0, 2))))
                  : StereoOptions(static_cast<StereoMethod>(dice.note("method", dice.between(0, 6))));
    if (dice.one_in(12))
        options.matcher = BlockMatcher();
    draw_range(dice, options.range);
    const double work = std::visit([&](auto& matcher) { return vary(dice, matcher); }, options.matcher);
    if (dice.one_in(3))
        dice.vary("uniqueness", options.selection.uniqueness, 0.0F, 1.0F);
    options.selection.subpixel = dice.note("subpixel", !dice.one_in(4));
    return work * std::max(options.range.count, 16) + draw_options(dice, options.refinement);
}

} // namespace parallax::test
