// Plain values. Each struct is filled both by name and by position, so that neither may change.
#include "check.hpp"

#include <parallax/export.hpp>
#include <parallax/flow.hpp>
#include <parallax/preset.hpp>
#include <parallax/stereo.hpp>
#include <parallax/stereo_stages.hpp>
#include <parallax/timing.hpp>
#include <parallax/version.hpp>

#ifndef PARALLAX_API
#error "export.hpp defined this"
#endif

namespace released {
namespace {

using namespace parallax;

void use_images() {
    static_assert(Size{3, 2}.area() == 6 && Size{.width = 3, .height = 2}.height == 2);
    Image image({3, 2}, 2, SampleType::f32);
    image.at<float>(2, 1, 1) = unknown;
    const Image copy = image;
    expect(copy == image && !copy.empty() && Image().empty() && copy.size() == Size{3, 2});
    expect(copy.width() == 3 && copy.height() == 2 && copy.channels() == 2 && copy.type() == SampleType::f32);
    expect(copy.bytes().size() == 48 && image.bytes().size() == 48 && image.samples<float>().size() == 12);
    expect(!is_known(copy.samples<float>().back()) && is_known(copy.at<float>(0, 0)));
    expect(Image({1, 1}, 1, SampleType::u8).at<std::uint8_t>(0, 0) == 0);
    expect(Image({1, 1}, 1, SampleType::u16).at<std::uint16_t>(0, 0) == 0);
    expect(throws(Error::Kind::invalid_argument, [&] { copy.samples<std::uint8_t>(); }));
}

void use_errors_and_timings() {
    using enum Error::Kind;
    for (const Error::Kind kind : {invalid_argument, context, out_of_memory, file, internal}) {
        const Error error(kind, "cause");
        const std::runtime_error& base = error;
        expect(error.kind() == kind && std::string(base.what()) == "cause");
    }
    const Timing tree{.name = "run", .milliseconds = 2, .children = {Timing{"pass", 1, {}}}};
    expect(to_string(tree).find("50.0 %    pass") != std::string::npos);
    const std::string_view number = version();
    expect(number.find('.') != number.rfind('.'));
}

void use_flow_options() {
    expect(FlowOptions() == FlowOptions(Preset::balanced) &&
           FlowOptions(Preset::fast) != FlowOptions(Preset::best));
    FlowOptions options;
    options.finest_level = 1;
    options.coarsest_level = FlowOptions::automatic;
    options.finest_checked_level = FlowOptions::never;
    options.max_motion = 0.0F;
    options.patch_size = 16;
    options.patch_stride = 2;
    options.search_iterations = 64;
    options.propagation_rounds = 4;
    options.random_trials = 32;
    options.fill_rounds = 8;
    options.fill_samples = 256;
    options.refinement_iterations = 64;
    options.intensity_weight = 0.0F;
    options.gradient_weight = 1000.0F;
    options.smoothness_weight = 0.5F;
    options.validate();
    options.patch_size = 17;
    expect(throws(Error::Kind::invalid_argument, [&] { options.validate(); }));
}

template <class Struct>
Struct same(const Struct& by_name, const Struct& by_position) {
    expect(by_name == by_position);
    return by_name;
}

void use_volume_matchers() {
    const auto colour = same<ColourGradientCost>(
        {.colour_limit = 255, .gradient_limit = 1, .gradient_share = 0.5F}, {255, 1, 0.5F});
    const auto census = same<CensusCost>({.window = {13, 5}}, {{13, 5}});
    const auto smoothness =
        same<Smoothness>({.step_penalty = 0.1F, .jump_penalty = 5, .edge_contrast = 10000}, {0.1F, 5, 10000});
    using Messages = BeliefPropagation::Messages;
    const std::initializer_list<Cost> costs{
        same<ColourCost>({.limit = 1}, {1}), colour, same<BirchfieldTomasiCost>({.limit = 255}, {255}),
        census,
        same<CensusColourCost>({.census = census, .colour = colour, .census_share = 1}, {census, colour, 1})};
    const std::initializer_list<Aggregation> aggregations{
        std::monostate(), same<BoxAggregation>({.window = 63}, {63}),
        same<GuidedAggregation>({.window = 3, .colour_sigma = 255}, {3, 255}),
        same<BilateralAggregation>({.window = 5, .distance_sigma = 0.5F, .colour_sigma = 1000},
                                   {5, 0.5F, 1000}),
        same<AdaptiveAggregation>({.window = 5, .distance_sigma = 1000, .colour_sigma = 0.5F},
                                  {5, 1000, 0.5F})};
    const std::initializer_list<Optimiser> optimisers{
        std::monostate(), same<SemiGlobalMatching>({.smoothness = smoothness, .paths = 8}, {smoothness, 8}),
        same<BeliefPropagation>({.smoothness = smoothness,
                                 .levels = 8,
                                 .iterations = 2,
                                 .messages = Messages::u16,
                                 .message_scale = 9},
                                {smoothness, 8, 2, Messages::u16, 9}),
        BeliefPropagation{.messages = Messages::f32}};

    StereoOptions options;
    for (const Cost& cost : costs)
        for (const Aggregation& aggregation : aggregations)
            for (const Optimiser& optimiser : optimisers) {
                options.matcher = same<VolumeMatcher>({.cost = cost,
                                                       .aggregation = aggregation,
                                                       .optimiser = optimiser,
                                                       .stride = 1,
                                                       .diagonal_pooling = false},
                                                      {cost, aggregation, optimiser, 1, false});
                options.validate();
            }
    options.matcher = VolumeMatcher{.stride = 2, .diagonal_pooling = true};
    options.validate();
}

Refinement every_refinement() {
    const auto consistency = same<ConsistencyCheck>({.tolerance = 64}, {64});
    const auto speckle = same<SpeckleRemoval>({.area = 1000000, .tolerance = 0}, {1000000, 0});
    const auto planes = same<PlaneFit>(
        {.radius = 128, .colour_sigma = 0.5F, .tolerance = 16, .iterations = 8}, {128, 0.5F, 16, 8});
    const auto median = same<WeightedMedian>({.window = 25, .colour_sigma = 1000}, {25, 1000});
    const auto bilateral = same<DisparityBilateralFilter>(
        {.window = 63, .iterations = 16, .colour_sigma = 2, .edge_share = 0, .limit_share = 1},
        {63, 16, 2, 0, 1});
    return same<Refinement>({.consistency = consistency,
                             .speckle = speckle,
                             .fill = OcclusionFill(),
                             .planes = planes,
                             .median = median,
                             .bilateral = bilateral},
                            {consistency, speckle, OcclusionFill(), planes, median, bilateral});
}

void use_stereo_options() {
    using enum StereoMethod;
    for (const StereoMethod method : {sgm, bm, bp, box, guided, bilateral, asw})
        StereoOptions(method).validate();
    expect(StereoOptions(sgm) == StereoOptions(Preset::balanced) && StereoOptions() == StereoOptions(sgm));

    StereoOptions options(Preset::best);
    expect(options.range == DisparityRange{0, 128} && options.memory_limit == std::size_t{4} << 30);
    expect(std::get<VolumeMatcher>(options.matcher).stride >= 1);
    options.range = same<DisparityRange>({.minimum = -16384, .count = 2048}, {-16384, 2048});
    options.selection = same<Selection>({.uniqueness = 1, .subpixel = false}, {1, false});
    options.refinement = every_refinement();
    options.memory_limit = 64 << 20;
    for (const auto prefilter : {BlockMatcher::Prefilter::sobel, BlockMatcher::Prefilter::normalised}) {
        options.matcher =
            same<BlockMatcher>({.window = 51, .prefilter = prefilter, .cap = 63, .texture_threshold = 100000},
                               {51, prefilter, 63, 100000});
        options.validate();
    }
    options.range.count = 0;
    expect(throws(Error::Kind::invalid_argument, [&] { options.validate(); }));
}

} // namespace

void use_values_and_options() {
    use_images();
    use_errors_and_timings();
    use_flow_options();
    use_volume_matchers();
    use_stereo_options();
    const StereoTargets targets{{1}, {2}};
    expect(targets.disparity.id == 1 && targets.confidence.id == 2 && StereoRequest{true}.confidence);
}

} // namespace released
