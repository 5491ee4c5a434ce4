// A row for each option of stereo.
#include "core/fail.hpp"
#include "options/schema.hpp"
#include "stereo/stages.hpp"

#include <algorithm>
#include <array>
#include <tuple>

namespace parallax {
namespace {

using namespace schema;
using Domain = OptionDomain;
using O = StereoOptions;

/// In the order that they run, and of the words of "refine".
constexpr std::tuple refinements{&Refinement::consistency, &Refinement::speckle, &Refinement::fill,
                                 &Refinement::planes,      &Refinement::median,  &Refinement::bilateral};

/// Calls `visit(stage, bit)` for each optional stage.
template <class Stages, class Visit>
void for_each_refinement(Stages& refinement, Visit visit) {
    unsigned place = 0;
    std::apply([&](auto... members) { (visit(refinement.*members, 1U << place++), ...); }, refinements);
}

/// The stage of this type, wherever the options have one.
template <class Stage>
Stage* find(O& options) {
    Stage* found = nullptr;
    const auto offer = [&](auto& candidate) {
        if constexpr (std::is_same_v<decltype(candidate), Stage&>)
            found = &candidate;
    };
    offer(options);
    std::visit(offer, options.matcher);
    offer(options.selection);
    for_each_refinement(options.refinement, [&](auto& stage, unsigned) {
        if (stage)
            offer(*stage);
    });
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

template <class Stage>
bool has(O options) {
    return find<Stage>(options) != nullptr;
}

/// Of options that have it.
template <class Stage>
Stage stage_of(O options) {
    return *find<Stage>(options);
}

/// A row for whichever of these members the options have.
template <class Value, class... Stages>
Row<O> row(const char* key, const char* help, Domain domain, Value Stages::*... members) {
    return row_for<O, Value>({key, help, std::move(domain)}, [=](O& options) {
        Value* found = nullptr;
        ((found = find<Stages>(options) ? &(find<Stages>(options)->*members) : found), ...);
        return found;
    });
}

Domain shares() {
    return Domain::reals(0, 1);
}

Domain sigmas() {
    return Domain::reals(0.5, 1000);
}

constexpr const char* colour_levels = "levels of 255";
constexpr const char* volume_methods = "methods other than bm";

O with_automatic_limits(O options) {
    options.automatic_range = true;
    options.memory_limit = O::automatic;
    return options;
}

void start_from_preset(O& options, Preset preset) {
    options = with_automatic_limits(O(preset));
}

/// Follows the preset's row, which has left `options` as they were only if it is the balanced one.
void start_from_method(O& options, StereoMethod method) {
    if (method == StereoMethod::sgm)
        return;
    if (options != with_automatic_limits(O()))
        refuse_option("preset", "is a setting of sgm, so it cannot go with another method");
    options = with_automatic_limits(O(method));
}

// What "auto" stands for in the rows below: no member can have this value.
constexpr double automatic = -1e10;

Row<O> count_row() {
    return {{"disparities", "Number of disparities to search, which auto takes from a coarse match",
             Domain::integers(1, stereo::max_count, {{"auto", automatic}})},
            [](const O& options) { return options.automatic_range ? automatic : options.range.count; },
            [](O& options, double count) {
                const bool kept = options.automatic_range ? options.keep_minimum : options.range.minimum != 0;
                options.automatic_range = count == automatic;
                options.keep_minimum = options.automatic_range && kept;
                options.range.count = count == automatic ? DisparityRange().count : static_cast<int>(count);
            }};
}

Row<O> minimum_row() {
    return {{"min-disparity", "First disparity to search, where auto is 0 unless the number is auto too",
             Domain::integers(-16384, 16384, {{"auto", automatic}})},
            [](const O& options) {
                return options.automatic_range && !options.keep_minimum ? automatic : options.range.minimum;
            },
            [](O& options, double minimum) {
                options.keep_minimum = options.automatic_range && minimum != automatic;
                options.range.minimum = minimum == automatic ? 0 : static_cast<int>(minimum);
            }};
}

Row<O> memory_row() {
    constexpr double mebibyte = 1 << 20;
    constexpr double most = 1 << 30;
    return {{"memory-limit",
             "Limit on GPU scratch memory, above which the image is matched in bands",
             {Domain::Type::memory, 0, most, {{"auto", automatic}}}},
            [=](const O& options) {
                return options.memory_limit == O::automatic
                           ? automatic
                           : std::min(static_cast<double>(options.memory_limit) / mebibyte, most);
            },
            [](O& options, double limit) {
                options.memory_limit = limit == automatic
                                           ? O::automatic
                                           : static_cast<std::size_t>(std::max(limit * mebibyte, 1.0));
            }};
}

/// A row that picks an alternative, which starts from its defaults unless it was there already.
template <class... Stages>
Row<O> stage_row(const char* key, const char* help, const std::vector<std::string>& words,
                 std::variant<Stages...> VolumeMatcher::*member) {
    return Row<O>{{key, help, Domain::choices(words)},
                  [=](const O& options) {
                      const auto* volume = std::get_if<VolumeMatcher>(&options.matcher);
                      return volume ? std::optional<double>((volume->*member).index()) : std::nullopt;
                  },
                  [=](O& options, double value) {
                      const std::array alternatives{std::variant<Stages...>(Stages())...};
                      auto& choice = std::get<VolumeMatcher>(options.matcher).*member;
                      if (const auto index = static_cast<std::size_t>(value); index != choice.index())
                          choice = alternatives.at(index);
                  }}
        .only_for(volume_methods);
}

void add_stages(Schema<O>& schema) {
    schema.add(stage_row("cost", "Matching cost; bt is Birchfield-Tomasi",
                         {"colour", "colour-gradient", "bt", "census", "census-colour"},
                         &VolumeMatcher::cost));
    schema.add(stage_row("aggregation", "Filter over the costs",
                         {"none", "box", "guided", "bilateral", "asw"}, &VolumeMatcher::aggregation));
    schema.add(stage_row("optimiser", "Optimiser that imposes smoothness", {"none", "sgm", "bp"},
                         &VolumeMatcher::optimiser));
    schema.add(row("stride", "Spacing of the cost volume, where 2 pools the costs of 2x2 pixels",
                   one_of({1, 2}), &VolumeMatcher::stride)
                   .only_for(volume_methods)
                   .limited("asw needs a stride of 1, since it weighs the right image's pixels too",
                            [](const O& o) { return has<AdaptiveAggregation>(o) ? at_most(1) : Bounds(); }));
    schema.add(row("diagonal-pooling", "Pool only two of the 2x2 pixels, as the fast preset does",
                   off_or_on(), &VolumeMatcher::diagonal_pooling)
                   .only_for(volume_methods)
                   .limited("it needs a stride of 2",
                            [](const O& o) {
                                return stage_of<VolumeMatcher>(o).stride == 1 ? at_most(0) : Bounds();
                            })
                   .called("diagonal_pooling"));
}

Row<O> census_side(const char* key, const char* help, int Size::*side) {
    return row_for<O, int>({key, help, odd_integers(1, 15)},
                           [=](O& options) {
                               auto* census = find<CensusCost>(options);
                               return census ? &(census->window.*side) : nullptr;
                           })
        .in("pixels")
        .only_for("the costs census and census-colour");
}

void add_costs(Schema<O>& schema) {
    static constexpr int fewest_pixels = 3;
    static constexpr int most_pixels = 65;
    const auto census_heights = [](const O& options) {
        const double width = stage_of<CensusCost>(options).window.width;
        return Bounds{std::ceil(fewest_pixels / width), std::floor(most_pixels / width)};
    };
    const char* gradient_costs = "the costs colour-gradient and census-colour";
    schema.add(row("colour-limit", "Largest colour difference that counts", Domain::reals(1, 255),
                   &ColourCost::limit, &ColourGradientCost::colour_limit, &BirchfieldTomasiCost::limit)
                   .in(colour_levels)
                   .only_for("costs other than census")
                   .called("the cost's limit or colour_limit"));
    schema.add(row("gradient-limit", "Largest gradient difference that counts", Domain::reals(1, 255),
                   &ColourGradientCost::gradient_limit)
                   .in(colour_levels)
                   .only_for(gradient_costs)
                   .called("gradient_limit"));
    schema.add(row("gradient-share", "Weight of the gradient against colour", shares(),
                   &ColourGradientCost::gradient_share)
                   .only_for(gradient_costs)
                   .called("gradient_share"));
    schema.add(census_side("census-width", "Width of the census window", &Size::width));
    schema.add(census_side("census-height", "Height of the census window", &Size::height)
                   .limited(concat("the census window has ", fewest_pixels, " to ", most_pixels, " pixels"),
                            census_heights));
    schema.add(row("census-share", "Weight of census against colour and gradient", shares(),
                   &CensusColourCost::census_share)
                   .only_for("the cost census-colour")
                   .called("census_share"));
}

void add_aggregations(Schema<O>& schema) {
    static constexpr int widest_block = 51;
    schema.add(row("window", "Side of the aggregation's window, or of bm's", odd_integers(3, 63),
                   &BoxAggregation::window, &GuidedAggregation::window, &BilateralAggregation::window,
                   &AdaptiveAggregation::window, &BlockMatcher::window)
                   .in("pixels")
                   .only_for("an aggregation, or bm")
                   .limited(concat("bm's is at most ", widest_block), [](const O& o) {
                       return has<BlockMatcher>(o) ? at_most(widest_block) : Bounds();
                   }));
    schema.add(row("colour-sigma", "Colour difference that the aggregation smooths over", sigmas(),
                   &GuidedAggregation::colour_sigma, &BilateralAggregation::colour_sigma,
                   &AdaptiveAggregation::colour_sigma)
                   .in(colour_levels)
                   .only_for("the aggregations guided, bilateral and asw")
                   .called("colour_sigma"));
    schema.add(row("distance-sigma", "Distance that the aggregation smooths over", sigmas(),
                   &BilateralAggregation::distance_sigma, &AdaptiveAggregation::distance_sigma)
                   .in("pixels")
                   .only_for("the aggregations bilateral and asw")
                   .called("distance_sigma"));
}

void add_optimisers(Schema<O>& schema) {
    using Bp = BeliefPropagation;
    constexpr Smoothness mildest{.jump_penalty = 0.02F};
    const auto message_scales = [](const O& options) {
        const Bp bp = stage_of<Bp>(options);
        return at_most(bp.messages == Bp::Messages::u16 ? stereo::largest_message_scale(bp) : 0);
    };
    const char* optimisers = "the optimisers sgm and bp";
    const char* bp = "the optimiser bp";
    schema.add(row("jump-penalty",
                   "Penalty for a jump in disparity (SGM's P2), where the worst match costs 1",
                   Domain::reals(mildest.jump_penalty, 5), &Smoothness::jump_penalty)
                   .only_for(optimisers)
                   .called("jump_penalty"));
    schema.add(row("step-penalty", "Penalty for a step of one disparity (SGM's P1)", Domain::reals(0, 5),
                   &Smoothness::step_penalty)
                   .only_for(optimisers)
                   .limited("it is at most the jump penalty",
                            [](const O& o) { return at_most(stage_of<Smoothness>(o).jump_penalty); })
                   .called("step_penalty"));
    schema.add(row("edge-contrast", "Colour step that halves the jump penalty", Domain::reals(0.5, 10000),
                   &Smoothness::edge_contrast)
                   .in(colour_levels)
                   .only_for(optimisers)
                   .called("edge_contrast"));
    schema.add(row("paths", "Directions of semi-global matching", one_of({4, 8}), &SemiGlobalMatching::paths)
                   .only_for("the optimiser sgm"));
    schema.add(row("search", "Search every disparity, or a shortlist where the stages allow it",
                   Domain::choices({"full", "auto"}), &SemiGlobalMatching::search)
                   .only_for("the optimiser sgm"));
    schema.add(
        row("levels", "Levels of belief propagation", Domain::integers(1, 8), &Bp::levels).only_for(bp));
    schema.add(
        row("iterations", "Iterations at each level", Domain::integers(2, 64), &Bp::iterations).only_for(bp));
    schema.add(row("messages", "Storage of the messages", Domain::choices({"16-bit", "float"}), &Bp::messages)
                   .only_for(bp));
    schema.add(row("message-scale", "The integer that stands for a cost of 1 in a message",
                   Domain::reals(1, stereo::largest_message_scale({mildest}), {{"auto", 0}}),
                   &Bp::message_scale)
                   .only_for(bp)
                   .limited("it is only for 16-bit messages, which a jump must not overflow", message_scales)
                   .called("message_scale"));
}

void add_block_matching_and_selection(Schema<O>& schema) {
    const char* bm = "the method bm";
    schema.add(row("prefilter", "Filter before block matching", Domain::choices({"sobel", "normalised"}),
                   &BlockMatcher::prefilter)
                   .only_for(bm));
    schema.add(row("cap", "Largest response of the prefilter", Domain::integers(1, 63), &BlockMatcher::cap)
                   .only_for(bm));
    schema.add(row("texture-threshold", "Least summed response in a window", Domain::integers(0, 100000),
                   &BlockMatcher::texture_threshold)
                   .only_for(bm)
                   .called("texture_threshold"));
    schema.add(row("uniqueness", "Share by which the second-best match must cost more than the best",
                   shares(), &Selection::uniqueness));
    schema.add(row("subpixel", "Fractional disparities", off_or_on(), &Selection::subpixel));
}

Row<O> refine_row() {
    return {{"refine", "The refinements, which always run in this order",
             some_of({"consistency", "speckle", "fill", "planes", "median", "bilateral"})},
            [](const O& options) {
                unsigned bits = 0;
                for_each_refinement(options.refinement,
                                    [&](const auto& stage, unsigned bit) { bits |= stage ? bit : 0; });
                return bits;
            },
            [](O& options, double bits) {
                for_each_refinement(
                    options.refinement, [&]<class Stage>(std::optional<Stage>& stage, unsigned bit) {
                        const bool wanted = (static_cast<unsigned>(bits) & bit) != 0;
                        stage = wanted ? std::optional(stage.value_or(Stage())) : std::nullopt;
                    });
            }};
}

void add_refinements(Schema<O>& schema) {
    using Filter = DisparityBilateralFilter;
    const char* speckle = "the refinement speckle";
    const char* planes = "the refinement planes";
    const char* median = "the refinement median";
    const char* bilateral = "the refinement bilateral";
    schema.add(refine_row());
    schema.add(row("consistency-tolerance", "Largest disagreement of the two views", Domain::reals(0, 64),
                   &ConsistencyCheck::tolerance)
                   .in("pixels")
                   .only_for("the refinement consistency"));
    schema.add(
        row("speckle-area", "Largest island to remove", Domain::integers(1, 1000000), &SpeckleRemoval::area)
            .in("pixels")
            .only_for(speckle));
    schema.add(row("speckle-tolerance", "Largest step within an island", Domain::reals(0, 64),
                   &SpeckleRemoval::tolerance)
                   .in("pixels")
                   .only_for(speckle));
    schema.add(row("plane-radius", "How far the plane fit looks", Domain::integers(2, 128), &PlaneFit::radius)
                   .in("pixels")
                   .only_for(planes));
    schema.add(row("plane-sigma", "Colour difference that the plane fit smooths over", sigmas(),
                   &PlaneFit::colour_sigma)
                   .in(colour_levels)
                   .only_for(planes));
    schema.add(row("plane-tolerance", "Distance from the plane that still counts", Domain::reals(0.1, 16),
                   &PlaneFit::tolerance)
                   .in("pixels")
                   .only_for(planes));
    schema.add(
        row("plane-iterations", "Iterations of the plane fit", Domain::integers(1, 8), &PlaneFit::iterations)
            .only_for(planes));
    schema.add(
        row("median-window", "Side of the median's window", odd_integers(3, 25), &WeightedMedian::window)
            .in("pixels")
            .only_for(median));
    schema.add(row("median-sigma", "Colour difference that the median smooths over", sigmas(),
                   &WeightedMedian::colour_sigma)
                   .in(colour_levels)
                   .only_for(median));
    schema.add(row("filter-window", "Side of the disparity bilateral filter's window", odd_integers(3, 63),
                   &Filter::window)
                   .in("pixels")
                   .only_for(bilateral));
    schema.add(
        row("filter-iterations", "Iterations of the filter", Domain::integers(1, 16), &Filter::iterations)
            .only_for(bilateral));
    schema.add(
        row("filter-sigma", "Colour difference that the filter smooths over", sigmas(), &Filter::colour_sigma)
            .in(colour_levels)
            .only_for(bilateral));
    schema.add(row("filter-edge", "Least step that the filter touches, as a share of the disparities",
                   shares(), &Filter::edge_share)
                   .only_for(bilateral)
                   .called("the filter edge share"));
    schema.add(row("filter-limit",
                   "Most that a neighbour's disagreement counts, as a share of the disparities", shares(),
                   &Filter::limit_share)
                   .only_for(bilateral)
                   .called("the filter limit share"));
}

Schema<O> make_schema() {
    Schema<O> schema{with_automatic_limits(O())};
    schema.group = "Start from";
    schema.add(preset_row(start_from_preset));
    schema.add(starting_point({"method", "A matcher, with its own defaults for the other options",
                               Domain::choices({"sgm", "bm", "bp", "box", "guided", "bilateral", "asw"})},
                              StereoMethod::sgm, start_from_method));
    schema.group = "Range and memory";
    schema.add(count_row().called("the count of disparities"));
    schema.add(minimum_row().called("the minimum disparity"));
    schema.add(memory_row());
    schema.group = "Matching";
    add_stages(schema);
    add_costs(schema);
    add_aggregations(schema);
    add_optimisers(schema);
    add_block_matching_and_selection(schema);
    schema.add(row("learned", "Refine the final map with the embedded network", off_or_on(), &O::learned));
    schema.group = "Refinement";
    add_refinements(schema);
    return schema;
}

} // namespace

template <>
const Schema<StereoOptions>& schema::schema_of() {
    static const Schema<StereoOptions> all = make_schema();
    return all;
}

void StereoOptions::validate() const {
    schema::validate(*this);
}

} // namespace parallax
