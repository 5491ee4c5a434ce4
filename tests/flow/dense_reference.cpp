#include "flow/reference.hpp"

#include "flow/dense.hpp"

#include <glm/mat2x2.hpp>
#include <glm/matrix.hpp>

namespace parallax::test::reference {
namespace {

using glm::ivec2, glm::vec2, glm::vec3, glm::vec4;

const ivec2 right(1, 0);
const ivec2 down(0, 1);

vec2 centre_of(ivec2 pixel) {
    return vec2(pixel) + 0.5F;
}

float robust_weight(float squared, float epsilon, float concavity) {
    const float magnitude = std::sqrt(squared + epsilon);
    return 1 / (magnitude * (1 + concavity * magnitude));
}

/// Intensity, x gradient and y gradient constancy, and the strength of the image edge.
struct Constraints {
    std::array<vec3, 3> rows;
    float edge;
};

Plane<Constraints> linearise(const Level& level, const Field& patches, const Flow& base) {
    const flow::RefineTuning& tuning = level.tuning.refine;
    const Plane<float> warped(base.size,
                              [&](ivec2 p) { return level.target.bilinear(centre_of(p) + base(p)); });
    const auto mean = [&](ivec2 p) { return (level.source(p) + warped(p)) / 2; };
    const auto change = [&](ivec2 p) { return warped(p) - level.source(p); };
    const auto derivative = [](auto image, ivec2 step) {
        return [=](ivec2 p) { return (image(p + step) - image(p - step)) / 2; };
    };
    const auto dx = derivative(mean, right);
    const auto dy = derivative(mean, down);

    return {base.size, [&](ivec2 p) {
                const auto row = [&](auto image, float temporal) {
                    return vec3(derivative(image, right)(p), derivative(image, down)(p), temporal);
                };
                Constraints result{{row(mean, change(p)), row(dx, derivative(change, right)(p)),
                                    row(dy, derivative(change, down)(p))},
                                   glm::length(vec2(dx(p), dy(p)))};
                const float trust = patches.bilinear(centre_of(p) / level.stride()).z;
                const bool usable =
                    base.contains(p - 1) && base.contains(p + 1) && level.in_frame(centre_of(p) + base(p));
                const float weight =
                    glm::mix(tuning.untrusted_weight, 1.0F, trust / (trust + tuning.half_trust));
                for (vec3& c : result.rows)
                    c *= (usable ? weight : 0) / std::sqrt(c.x * c.x + c.y * c.y + tuning.contrast_floor);
                return result;
            }};
}

struct DataTerm {
    glm::mat2 matrix;
    vec2 constant;
};

DataTerm data_term(const Constraints& constraints, vec2 increment, const FlowOptions& options,
                   const flow::RefineTuning& tuning) {
    const auto squared = [&](int row) {
        return std::pow(glm::dot(constraints.rows.at(row), vec3(increment, 1)), 2.0F);
    };
    const auto weight = [&](float error) {
        return robust_weight(error, tuning.data_epsilon, tuning.data_concavity);
    };
    DataTerm term{glm::mat2(tuning.anchor), vec2(0)};
    for (int row = 0; row < 3; ++row) {
        const vec3 c = constraints.rows.at(row);
        const float w = row == 0 ? options.intensity_weight * weight(squared(0))
                                 : options.gradient_weight * weight(squared(1) + squared(2));
        term.matrix += w * glm::outerProduct(vec2(c), vec2(c));
        term.constant -= w * c.z * vec2(c);
    }
    return term;
}

/// Data terms reach one pixel beyond the tile and the solution two; the rest stays at the base flow.
Flow solve_tile(ivec2 corner, Plane<Constraints> constraints, const FlowOptions& options,
                const flow::RefineTuning& tuning, int iterations, const Flow& base) {
    const Size size = base.size;
    const auto within = [&](ivec2 p, int margin) {
        return p == glm::clamp(p, corner - margin, corner + flow::refined_tile_side - 1 + margin);
    };
    constraints = Plane<Constraints>(size, [&](ivec2 p) {
        return within(p, 1) ? constraints(p) : Constraints{{}, within(p, 2) ? constraints(p).edge : 0};
    });
    Flow flow = base;
    for (int iteration = 0; iteration < iterations; ++iteration) {
        const Plane<float> diffusivity(size, [&](ivec2 p) {
            const vec4 change(flow(p + right) - flow(p), flow(p + down) - flow(p));
            return options.smoothness_weight * std::exp2(-tuning.edge_falloff * constraints(p).edge) *
                   robust_weight(glm::dot(change, change), tuning.smoothness_epsilon,
                                 tuning.smoothness_concavity);
        });
        const Plane<DataTerm> terms(
            size, [&](ivec2 p) { return data_term(constraints(p), flow(p) - base(p), options, tuning); });
        const auto relaxed = [&](ivec2 p) {
            DataTerm term = terms(p);
            for (const ivec2 step : {right, -right, down, -down}) {
                const float link = flow.contains(p + step) ? diffusivity(glm::min(p, p + step)) : 0;
                term.matrix += glm::mat2(link);
                term.constant += link * (flow(p + step) - base(p));
            }
            return glm::mix(flow(p), base(p) + glm::inverse(term.matrix) * term.constant,
                            tuning.over_relaxation);
        };
        for (int half_sweep = 0; half_sweep < 2 * tuning.sweeps; ++half_sweep)
            flow = Flow(size, [&](ivec2 p) {
                return (p.x + p.y + half_sweep) % 2 == 0 && within(p, 2) ? relaxed(p) : flow(p);
            });
    }
    return flow;
}

} // namespace

Flow densify(const Level& level, const Field& patches) {
    const flow::DensifyTuning& tuning = level.tuning.densify;
    return {level.source.size, [&](ivec2 p) {
                const vec2 in_cells = centre_of(p) / level.stride() - 0.5F;
                vec3 sum(0);
                for (const ivec2 step : {ivec2(0), right, down, right + down}) {
                    const ivec2 cell = ivec2(glm::floor(in_cells + 1e-3F)) + step;
                    const vec4 patch = patches(cell);
                    const vec2 landing = centre_of(p) + vec2(patch);
                    const float error = level.in_frame(landing)
                                            ? std::abs(level.target.bilinear(landing) - level.source(p))
                                            : 0;
                    const vec2 nearness = 1.0F - tuning.distance_falloff * glm::abs(in_cells - vec2(cell));
                    sum += vec3(patch.x, patch.y, 1) * nearness.x * nearness.y *
                           (patch.z + tuning.least_trust) / std::max(error, tuning.least_error) /
                           (1 + tuning.contrast_falloff * std::abs(patch.w - level.source(p)));
                }
                return vec2(sum) / sum.z;
            }};
}

Flow refine(const Level& level, const FlowOptions& options, int iterations, const Field& patches,
            const Flow& base) {
    constexpr int side = flow::refined_tile_side;
    const Plane<Constraints> constraints = linearise(level, patches, base);
    const Size grid = ceil_div(base.size, side);
    std::vector<Flow> tiles;
    for (int y = 0; y < grid.height; ++y)
        for (int x = 0; x < grid.width; ++x)
            tiles.push_back(
                solve_tile(side * ivec2(x, y), constraints, options, level.tuning.refine, iterations, base));
    return {base.size, [&](ivec2 p) { return tiles.at(p.y / side * grid.width + p.x / side)(p); }};
}

namespace {

float fading(float ratio) {
    return 1 / (1 + ratio * ratio);
}

/// Around a corner between four pixels.
float texture_strength(const Plane<float>& image, ivec2 corner, float tap_spacing, float half_variance,
                       float half_isotropy) {
    const ivec2 last(image.size.width - 1, image.size.height - 1);
    vec2 moments(0);
    glm::mat2 structure(0);
    for (int i = 0; i < 9; ++i) {
        const ivec2 q =
            glm::clamp(corner + static_cast<int>(tap_spacing) * ivec2(i % 3 - 1, i / 3 - 1), ivec2(1), last);
        const vec2 gradient(image(q) - image(q - 1), image(q - down) - image(q - right));
        structure += glm::outerProduct(gradient, gradient);
        const float tap = image.bilinear(vec2(q)) - image.bilinear(vec2(corner));
        moments += vec2(tap, tap * tap) / 9.0F;
    }
    const float isotropy = glm::determinant(structure) / std::pow(structure[0][0] + structure[1][1], 2.0F);
    return fading(half_variance / (moments.y - moments.x * moments.x)) * fading(half_isotropy / isotropy);
}

} // namespace

Plane<float> confidence(const Level& level, const Plane<float>& wide, const Field& patches,
                        const Flow& forward, const Flow& backward) {
    const flow::ConfidenceTuning& tuning = level.tuning.confidence;
    return {forward.size, [&](ivec2 p) {
                const vec2 landing = centre_of(p) + forward(p);
                const auto doubt = [&](float reach) {
                    float sum = glm::length(forward(p) + backward.bilinear(landing));
                    for (const vec2 step : {reach * vec2(right), reach * vec2(down)})
                        sum += tuning.boundary_weight *
                               glm::length(forward.bilinear(centre_of(p) + step) +
                                           forward.bilinear(centre_of(p) - step) - 2.0F * forward(p));
                    return sum;
                };
                const float trust = patches.bilinear(centre_of(p) / level.stride()).z;
                const float measured = trust * (1 + tuning.half_trust) / (trust + tuning.half_trust) *
                                       fading(doubt(tuning.boundary_reach) / tuning.tolerance) *
                                       texture_strength(level.source, p + 1, tuning.tap_spacing,
                                                        tuning.half_variance, tuning.half_isotropy);
                const float enclosed =
                    fading(doubt(2 * tuning.wide_tap_spacing) / tuning.wide_tolerance) *
                    fading((level.target.bilinear(landing) - level.source(p)) / tuning.half_difference) *
                    texture_strength(wide, (p + 1) / 2, tuning.wide_tap_spacing, tuning.wide_half_variance,
                                     tuning.wide_half_isotropy);
                return level.in_frame(landing) ? std::max(measured, enclosed) : 0;
            }};
}

} // namespace parallax::test::reference
