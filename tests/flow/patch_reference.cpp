#include "flow/reference.hpp"

#include <glm/mat2x2.hpp>
#include <glm/mat3x3.hpp>
#include <glm/matrix.hpp>
#include <glm/packing.hpp>

#include <numbers>

namespace parallax::test::reference {
namespace {

using glm::ivec2, glm::vec2, glm::vec3, glm::vec4;

const std::array<ivec2, 4> axes{{{1, 0}, {-1, 0}, {0, 1}, {0, -1}}};

vec2 sobel(const Plane<float>& image, ivec2 pixel) {
    vec2 sum(0);
    for (int y = -1; y <= 1; ++y)
        for (int x = -1; x <= 1; ++x)
            sum += vec2(x * (2 - std::abs(y)), y * (2 - std::abs(x))) * image(pixel + ivec2(x, y));
    return sum / 8.0F;
}

/// One patch's search: `start`, any number of `consider`, then `finish`.
class Patch {
public:
    Patch(const Level& level, ivec2 cell) : level_(level), tuning_(level.tuning.match), cell_(cell) {
        const int side = level.settings.patch_size;
        const int stride = level.settings.stride;
        const ivec2 size(level.source.size.width, level.source.size.height);
        const ivec2 corner = glm::max(glm::min(cell * stride - (side - stride) / 2, size - side), 0);
        centre = vec2(corner) + 0.5F * static_cast<float>(side);
        prior = level.coarser_flow(centre);
        for (int axis = 0; axis < 2; ++axis)
            slope[axis] = slope_along(axis, static_cast<float>(size[axis]));
        load(corner, side);
    }

    vec2 prior_towards(ivec2 axis) const { return level_.coarser_flow(centre + tuning_.reach * vec2(axis)); }

    void start(vec2 flow) { start_ = best_ = evaluate(flow); }

    void consider(vec2 flow) {
        if (glm::distance(flow, start_.flow) > tuning_.distinct_distance)
            keep_if_better(flow);
    }

    vec4 finish(const flow::MatchEffort& effort) {
        for (int trial = 0; trial < effort.random_trials; ++trial)
            consider(best_.flow + random_offset(effort.seed + trial));
        vec2 flow = best_.flow;
        for (int iteration = 0; iteration < effort.iterations; ++iteration) {
            vec2 steepest(0);
            for (const Pixel& pixel : pixels_)
                if (const vec2 to = landing(pixel, flow); level_.in_frame(to))
                    steepest +=
                        pixel.weight * (difference(pixel, to) - best_.brightness_change) * pixel.gradient;
            flow -= tuning_.descent_gain * ((glm::mat2(1) + slope) * (glm::inverse(hessian_) * steepest));
        }
        if (glm::distance(flow, best_.flow) < static_cast<float>(level_.settings.patch_size))
            keep_if_better(flow);
        return {best_.flow + slope * (level_.cell_centre(cell_) - centre), best_.trust, mean_};
    }

    vec2 centre{};
    vec2 prior{};
    glm::mat2 slope{};

private:
    struct Pixel {
        vec2 offset;
        float weight, value;
        vec2 gradient;
    };
    struct Match {
        vec2 flow;
        float cost, brightness_change, trust;
    };

    vec2 slope_along(int axis, float extent) const {
        const vec2 ahead = prior_towards(axes.at(2 * axis)) - prior;
        const vec2 behind = prior - prior_towards(axes.at(2 * axis + 1));
        const bool has_ahead = centre[axis] + tuning_.reach < extent;
        vec2 change = has_ahead ? ahead : behind;
        if (has_ahead == (centre[axis] > tuning_.reach))
            for (int i = 0; i < 2; ++i)
                change[i] = ahead[i] * behind[i] <= 0                  ? 0
                            : std::abs(ahead[i]) < std::abs(behind[i]) ? ahead[i]
                                                                       : behind[i];
        return glm::clamp(change * tuning_.stretch_gain / tuning_.reach, -tuning_.stretch_limit,
                          tuning_.stretch_limit);
    }

    void load(ivec2 corner, int side) {
        float total = 0;
        for (int i = 0; i < side * side; ++i) {
            const ivec2 at = corner + ivec2(i % side, i / side);
            const vec2 offset = vec2(at) + 0.5F - centre;
            const float contrast = std::abs(level_.source(at) - level_.source.bilinear(centre));
            const float weight = 1 / (1 + tuning_.contrast_falloff * contrast) /
                                 (1 + tuning_.distance_falloff * glm::dot(offset, offset));
            pixels_.push_back({offset, weight, level_.source(at), sobel(level_.source, at)});
            total += weight;
        }
        vec2 mean_gradient(0);
        for (Pixel& pixel : pixels_) {
            pixel.weight /= total;
            mean_ += pixel.weight * pixel.value;
            mean_gradient += pixel.weight * pixel.gradient;
        }
        for (Pixel& pixel : pixels_) {
            pixel.gradient -= mean_gradient;
            variance_ += pixel.weight * (pixel.value - mean_) * (pixel.value - mean_);
            hessian_ += pixel.weight * glm::outerProduct(pixel.gradient, pixel.gradient);
        }
        hessian_ += glm::mat2(tuning_.descent_damping + 1e-4F * (hessian_[0][0] + hessian_[1][1]));
    }

    vec2 landing(const Pixel& pixel, vec2 flow) const {
        return centre + flow + pixel.offset + slope * pixel.offset;
    }
    float difference(const Pixel& pixel, vec2 to) const { return level_.target.bilinear(to) - pixel.value; }

    Match evaluate(vec2 flow) const {
        float visible = 0;
        vec3 means(0);
        for (const Pixel& pixel : pixels_)
            if (const vec2 to = landing(pixel, flow); level_.in_frame(to)) {
                const float d = difference(pixel, to);
                visible += pixel.weight;
                means += pixel.weight * vec3(d, d * d, d * (pixel.value - mean_));
            }
        means /= std::max(visible, 1e-3F);
        const float noise = level_.scaled(tuning_.noise_variance, tuning_.noise_per_level);
        const float residual = std::max(means.y - means.x * means.x, 0.0F);
        const float target_variance = std::max(variance_ + 2 * means.z + residual, 0.0F);
        const float correlation =
            (variance_ + means.z + noise) / std::sqrt((variance_ + noise) * (target_variance + noise));
        const float mismatch = visible > 0.999F ? std::max(1 - correlation, 0.0F)
                                                : residual / (variance_ + target_variance + 2 * noise);
        const float cost = glm::mix(tuning_.outside_cost, std::sqrt(mismatch), visible) +
                           tuning_.prior_penalty * std::min(glm::distance(flow, prior), tuning_.prior_limit) +
                           std::max(glm::length(flow) - level_.settings.max_motion, 0.0F);
        const float texture =
            variance_ / (variance_ + level_.scaled(tuning_.texture_variance, tuning_.noise_per_level));
        return {flow, cost, means.x, visible * texture / (1 + tuning_.trust_falloff * mismatch)};
    }

    void keep_if_better(vec2 flow) {
        if (const Match match = evaluate(flow); match.cost < best_.cost)
            best_ = match;
    }

    vec2 random_offset(unsigned seed) const {
        const glm::uvec2 cell(cell_);
        unsigned bits = (cell.x * 0x9e3779b1U ^ cell.y * 0x85ebca77U) + seed * 0xc2b2ae3dU;
        bits = (bits ^ (bits >> 15)) * 0x2c1b3c6dU;
        bits = (bits ^ (bits >> 12)) * 0x297a2d39U;
        const vec2 offset = glm::unpackSnorm2x16(bits ^ (bits >> 15));
        return tuning_.random_radius * glm::length(offset) * offset;
    }

    const Level& level_;
    const flow::MatchTuning& tuning_;
    ivec2 cell_;
    std::vector<Pixel> pixels_;
    float mean_ = 0;
    float variance_ = 0;
    glm::mat2 hessian_{0};
    Match start_{};
    Match best_{};
};

struct Sample {
    vec2 offset, flow;
    float weight;
};

std::vector<Sample> gather(const Level& level, const flow::FillEffort& effort, const Field& field, ivec2 cell,
                           float edge_awareness) {
    const flow::FillTuning& tuning = level.tuning.fill;
    const auto contrast = [](float a, float b) { return std::abs(a - b) / std::sqrt(std::abs(a + b) + 8); };
    std::vector<Sample> samples;
    for (int i = 0; i < effort.samples; ++i) {
        const auto index = static_cast<float>(i);
        const float angle = 2 * std::numbers::pi_v<float> * (glm::fract(0.381966F * index) - 0.5F);
        const float radius =
            1 + tuning.spiral_radius *
                    std::pow((index + 0.5F) / static_cast<float>(effort.samples), tuning.radius_power);
        const vec2 offset = glm::round(radius * vec2(std::cos(angle), std::sin(angle)));
        if (!field.contains(cell + ivec2(offset)))
            continue;
        const vec4 other = field(cell + ivec2(offset));
        float edges = tuning.contrast_falloff * contrast(other.w, field(cell).w);
        for (int stop = 1; stop <= effort.path_stops; ++stop) {
            const float along = static_cast<float>(stop) / static_cast<float>(effort.path_stops + 1);
            const float between = field(cell + ivec2(glm::floor(along * offset + 0.49F))).w;
            edges += tuning.obstacle_falloff * contrast(between, glm::mix(field(cell).w, other.w, along)) /
                     static_cast<float>(effort.path_stops);
        }
        const float affinity = std::exp2(-tuning.distance_falloff * radius - edge_awareness * edges);
        samples.push_back(
            {offset, vec2(other),
             other.z * other.z * affinity / (1 + tuning.speed_falloff * glm::length(vec2(other)))});
    }
    return samples;
}

/// By the normal equations of the three affine coefficients, where the shader centres its moments.
vec2 fit_affine(const std::vector<Sample>& samples, const flow::FillTuning& tuning, int fits, vec2 prior) {
    glm::dmat2x3 model(0);
    for (int fit = 0; fit < fits; ++fit) {
        glm::dmat3 normal(0);
        glm::dmat2x3 right(0);
        for (const Sample& sample : samples) {
            const glm::dvec3 basis(sample.offset, 1);
            const glm::dvec2 flow(sample.flow - prior);
            const double error = std::pow(glm::length(flow - basis * model), 2);
            const double weight =
                sample.weight * (fit == 0 ? 1 / (1 + tuning.first_outlier_falloff * error)
                                          : std::pow(1 + tuning.outlier_falloff * error, -4));
            normal += weight * glm::outerProduct(basis, basis);
            right += weight * glm::outerProduct(basis, flow);
        }
        normal[2][2] += tuning.prior_weight;
        normal[0][0] += tuning.slope_ridge * normal[2][2];
        normal[1][1] += tuning.slope_ridge * normal[2][2];
        model = glm::inverse(normal) * right;
    }
    return prior + vec2(model[0].z, model[1].z);
}

} // namespace

Field search_motion(const Level& level, const flow::MatchEffort& effort) {
    return {level.settings.grid(), [&](ivec2 cell) {
                Patch patch(level, cell);
                patch.start(patch.prior);
                for (const ivec2 axis : axes)
                    patch.consider(patch.prior_towards(axis));
                return patch.finish(effort);
            }};
}

Field propagate(const Level& level, const flow::MatchEffort& effort, int jump, const Field& patches,
                const Field& opposite) {
    const ivec2 last(patches.size.width - 1, patches.size.height - 1);
    return {patches.size, [&](ivec2 cell) {
                Patch patch(level, cell);
                const auto flow_from = [&](ivec2 other) {
                    return vec2(patches(other)) + patch.slope * (patch.centre - level.cell_centre(other));
                };
                patch.start(flow_from(cell));
                for (const ivec2 axis : axes)
                    patch.consider(flow_from(glm::clamp(cell + jump * axis, ivec2(0), last)));
                patch.consider(-vec2(opposite(ivec2((patch.centre + flow_from(cell)) / level.stride()))));
                return patch.finish(effort);
            }};
}

Field check(const Level& level, const Field& patches, const Field& opposite) {
    const flow::CheckTuning& tuning = level.tuning.check;
    return {
        patches.size, [&](ivec2 cell) {
            vec4 patch = patches(cell);
            const vec2 flow(patch);
            const vec2 landing = level.cell_centre(cell) + flow;
            const float miss = std::min(glm::length(flow + vec2(opposite.bilinear(landing / level.stride()))),
                                        glm::length(flow + vec2(opposite(ivec2(landing / level.stride())))));
            const float tolerance = level.scaled(tuning.tolerance, tuning.tolerance_per_level);
            patch.z *= level.in_frame(landing) ? 1 / (1 + std::pow(miss / tolerance, 4.0F)) : 0;

            vec2 bend;
            for (int axis = 0; axis < 2; ++axis) {
                const vec2 ahead = vec2(patches(cell + 2 * axes.at(2 * axis))) - flow;
                const vec2 behind = vec2(patches(cell - 2 * axes.at(2 * axis))) - flow;
                bend[axis] = std::min({glm::length(ahead), glm::length(behind), glm::length(ahead + behind)});
            }
            bend /=
                level.scaled(tuning.bend, tuning.bend_per_level) + tuning.relative_bend * glm::length(flow);
            patch.z /= 1 + glm::dot(bend, bend);
            return patch;
        }};
}

Field fill(const Level& level, const flow::FillEffort& effort, const Field& checked) {
    const flow::FillTuning& tuning = level.tuning.fill;
    return {checked.size, [&](ivec2 cell) {
                const vec4 own = checked(cell);
                if (own.z >= tuning.least_trust)
                    return own;
                const vec2 prior = level.coarser_flow(level.cell_centre(cell));
                const bool leaves = !level.in_frame(level.cell_centre(cell) + prior);
                const auto samples =
                    gather(level, effort, checked, cell, leaves ? tuning.leaving_edge_awareness : 1);
                return vec4(fit_affine(samples, tuning, effort.fits, prior), own.z, own.w);
            }};
}

} // namespace parallax::test::reference
