#include "stereo/stages.hpp"

#include <cmath>

namespace parallax::stereo {
namespace {

using gpu::reads;
using gpu::writes;

/// Any cost as a weighted sum of the terms in cost.glsl.
struct Terms {
    Size census{1, 1};
    bool colour = false;
    bool interval = false;
    float census_weight = 0;
    float colour_weight = 0;
    float colour_limit = 0;
    float gradient_weight = 0;
    float gradient_limit = 0;
};

Terms terms_of(const ColourGradientCost& cost) {
    const float colour_limit = 3 * cost.colour_limit;
    return {.colour = true,
            .colour_weight = (1 - cost.gradient_share) / colour_limit,
            .colour_limit = colour_limit,
            .gradient_weight = cost.gradient_share / cost.gradient_limit,
            .gradient_limit = cost.gradient_limit};
}

Terms terms_of(const ColourCost& cost) {
    return terms_of(ColourGradientCost{.colour_limit = cost.limit, .gradient_share = 0});
}

Terms terms_of(const BirchfieldTomasiCost& cost) {
    return {.interval = true, .colour_weight = 1 / cost.limit, .colour_limit = cost.limit};
}

Terms terms_of(const CensusCost& cost) {
    return {.census = cost.window, .census_weight = 128 / static_cast<float>(cost.window.area() - 1)};
}

Terms terms_of(const CensusColourCost& cost) {
    Terms terms = terms_of(cost.colour);
    terms.census = cost.census.window;
    terms.census_weight = cost.census_share * terms_of(cost.census).census_weight;
    terms.colour_weight *= 1 - cost.census_share;
    terms.gradient_weight *= 1 - cost.census_share;
    return terms;
}

Size feature_band(const VolumeShape& shape, int image_width, int stride) {
    return {image_width, shape.size.height * stride};
}

gpu::TextureLease describe(gpu::Dispatcher& gpu, const Terms& terms, const imaging::Input& picture,
                           const VolumeShape& shape, int stride) {
    auto features = gpu.texture(GL_RGBA32UI, feature_band(shape, picture.size.width, stride));
    gpu.dispatch({
        .label = "features",
        .shader = "stereo/features.comp",
        .defines = {{"CENSUS_X", terms.census.width},
                    {"CENSUS_Y", terms.census.height},
                    {"COLOUR", terms.colour},
                    {"INTERVAL", terms.interval}},
        .resources = {reads("picture", picture), writes("features", features)},
        .uniforms = {{"encoding", picture.encoding}, {"first_row", shape.origin.y * stride}},
        .extent = features.size,
        .tile = {32, 16},
    });
    return features;
}

} // namespace

gpu::TextureLease make_guide(gpu::Dispatcher& gpu, const imaging::Input& picture, int factor) {
    auto guide = gpu.texture(GL_RGBA8, ceil_div(picture.size, factor));
    gpu.dispatch({
        .label = "guide",
        .shader = "stereo/guide.comp",
        .defines = {{"FACTOR", factor}},
        .resources = {reads("picture", picture), writes("guide", guide)},
        .uniforms = {{"encoding", picture.encoding}},
        .extent = guide.size,
    });
    return guide;
}

Volume compute_costs(gpu::Dispatcher& gpu, const VolumeMatcher& matcher, const Pair& pair,
                     const VolumeShape& shape, float unit) {
    const int stride = matcher.stride;
    const auto timed = gpu.scope({"cost"});
    const Terms terms = std::visit([](const auto& choice) { return terms_of(choice); }, matcher.cost);
    const auto left = describe(gpu, terms, pair.left, shape, stride);
    const auto right = describe(gpu, terms, pair.right, shape, stride);

    Volume costs(gpu, shape);
    const int words = shape.depth() / 4;
    // The widest team that leaves at most a quarter of its lanes idle.
    int word_lanes = 32;
    while (ceil_div(words, word_lanes) * word_lanes * 3 > words * 4)
        word_lanes /= 2;
    const float pixel_unit = unit / static_cast<float>(matcher.diagonal_pooling ? stride : stride * stride);
    gpu.dispatch({
        .label = "compare",
        .shader = "stereo/cost.comp",
        .defines = {{"CENSUS_X", terms.census.width},
                    {"CENSUS_Y", terms.census.height},
                    {"COLOUR", terms.colour},
                    {"INTERVAL", terms.interval},
                    {"STRIDE", stride},
                    {"DIAGONAL", matcher.diagonal_pooling},
                    {"WORD_LANES", word_lanes}},
        .resources = {reads("left_features", left), reads("right_features", right),
                      writes("Costs", costs.bytes)},
        .uniforms = {{"census_weight", pixel_unit * terms.census_weight},
                     {"colour_weight", pixel_unit * terms.colour_weight},
                     {"colour_limit", terms.colour_limit},
                     {"gradient_weight", pixel_unit * terms.gradient_weight},
                     {"gradient_limit", terms.gradient_limit},
                     {"neutral_cost", std::round(unit * neutral_cost) * pixel_unit / unit}},
        .included_uniforms = {shape.uniforms()},
        .extent = {words, shape.size.width, shape.size.height},
        .tile = {word_lanes, 16 * 128 / word_lanes / stride, 1},
    });
    return costs;
}

void add_cost_footprint(Footprint& footprint, const VolumeShape& shape, int image_width, int stride) {
    footprint.total += 2 * sizeof(glm::uvec4) * feature_band(shape, image_width, stride).area();
    footprint.add_buffers(shape.cells());
}

} // namespace parallax::stereo
