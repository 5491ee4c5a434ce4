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

Terms terms_of(const Cost& cost) {
    return std::visit([](const auto& choice) { return terms_of(choice); }, cost);
}

/// For cost.glsl and rows.glsl, where this many pixels' costs add up to one cell.
std::array<gpu::Uniform, 6> cost_uniforms(const Terms& terms, float unit, int pooled, float neutral) {
    const float pixel_unit = unit / static_cast<float>(pooled);
    return {{{"census_weight", pixel_unit * terms.census_weight},
             {"colour_weight", pixel_unit * terms.colour_weight},
             {"colour_limit", terms.colour_limit},
             {"gradient_weight", pixel_unit * terms.gradient_weight},
             {"gradient_limit", terms.gradient_limit},
             {"neutral_cost", std::round(unit * neutral) * pixel_unit / unit}}};
}

/// For shared_rows.glsl: the widest team that leaves at most a quarter of its lanes idle.
int run_lanes(int runs) {
    int lanes = 32;
    while (ceil_div(runs, lanes) * lanes * 3 > runs * 4)
        lanes /= 2;
    return lanes;
}

int pixels_across(int run_lanes) {
    return 16 * 128 / run_lanes;
}

Size feature_band(const VolumeShape& shape, int image_width) {
    // Whole tiles, so that one texture serves a stream whose search is only at times narrowed.
    return {image_width, ceil_div(shape.size.height * shape.stride, tile_pixels) * tile_pixels};
}

gpu::TextureLease describe(gpu::Dispatcher& gpu, const Terms& terms, const imaging::Input& picture,
                           const VolumeShape& shape) {
    auto features = gpu.texture(GL_RGBA32UI, feature_band(shape, picture.size.width));
    gpu.dispatch({
        .label = "features",
        .shader = "stereo/features.comp",
        .defines = {{"CENSUS_X", terms.census.width},
                    {"CENSUS_Y", terms.census.height},
                    {"COLOUR", terms.colour},
                    {"INTERVAL", terms.interval}},
        .resources = {reads("picture", picture), writes("features", features)},
        .uniforms = {{"encoding", picture.encoding}, {"first_row", shape.origin.y * shape.stride}},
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

Features::Features(gpu::Dispatcher& gpu, const VolumeMatcher& chosen, const Pair& pair,
                   const VolumeShape& shape)
    : matcher(chosen), left(describe(gpu, terms_of(matcher.cost), pair.left, shape)),
      right(describe(gpu, terms_of(matcher.cost), pair.right, shape)) {}

Volume compute_costs(gpu::Dispatcher& gpu, const Features& features, const VolumeShape& shape, float unit,
                     const gl::BufferRef& shortlists) {
    const VolumeMatcher& matcher = features.matcher;
    const int stride = shape.stride;
    const Terms terms = terms_of(matcher.cost);
    const int pooled = matcher.diagonal_pooling ? stride : stride * stride;
    const int runs = shape.depth() / run_length;
    const int lanes = run_lanes(runs);
    const bool narrowed = shape.is_narrowed();
    Volume costs(gpu, shape);
    costs.shortlists = shortlists;
    gpu.dispatch({
        .label = "compare",
        .shader = narrowed ? gpu::Name("stereo/narrowed_cost.comp") : "stereo/cost.comp",
        .defines = {{"CENSUS_X", terms.census.width},
                    {"CENSUS_Y", terms.census.height},
                    {"COLOUR", terms.colour},
                    {"INTERVAL", terms.interval},
                    {"STRIDE", stride},
                    {"CAPPED", std::holds_alternative<SemiGlobalMatching>(matcher.optimiser)},
                    {"DIAGONAL", matcher.diagonal_pooling},
                    {"RUN_LANES", lanes}},
        .resources = {reads("left_features", features.left), reads("right_features", features.right),
                      reads("Shortlists", shortlists), writes("Costs", costs.bytes)},
        .included_uniforms = {shape.uniforms(), cost_uniforms(terms, unit, pooled, neutral_cost)},
        .extent = narrowed ? gpu::Extent(shape.size) : gpu::Extent(runs, shape.size.width, shape.size.height),
        .tile = narrowed ? gpu::Extent(tile_pixels / stride, tile_pixels / stride)
                         : gpu::Extent(lanes, pixels_across(lanes) / stride),
    });
    return costs;
}

Volume compute_coarse_costs(gpu::Dispatcher& gpu, const Features& features, const VolumeShape& shape) {
    const Terms terms = terms_of(features.matcher.cost);
    const int lanes = run_lanes(shape.depth());
    Volume costs(gpu, shape);
    gpu.dispatch({
        .label = "compare",
        .shader = "stereo/coarse_cost.comp",
        .defines = {{"CENSUS_X", terms.census.width},
                    {"CENSUS_Y", terms.census.height},
                    {"COLOUR", terms.colour},
                    {"INTERVAL", terms.interval},
                    {"RUN_LANES", lanes}},
        .resources = {reads("left_features", features.left), reads("right_features", features.right),
                      writes("Costs", costs.bytes)},
        .uniforms = {{"first_x", shape.origin.x * shape.stride}},
        .included_uniforms = {shape.uniforms(), cost_uniforms(terms, optimiser_unit, 1, coarse_neutral_cost)},
        .extent = {shape.depth(), shape.size.width, shape.size.height},
        .tile = {lanes, pixels_across(lanes) / block_pixels},
    });
    return costs;
}

void add_cost_footprint(Footprint& footprint, const VolumeShape& shape, int image_width) {
    footprint.total += 2 * sizeof(glm::uvec4) * feature_band(shape, image_width).area();
    footprint.add_buffers(shape.cells());
}

} // namespace parallax::stereo
