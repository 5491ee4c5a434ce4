#include "video/reference.hpp"

#include "core/arithmetic.hpp"
#include "gpu/shader_source.hpp"

#include <map>
#include <numbers>
#include <numeric>
#include <sstream>

namespace parallax::test::reference {
namespace {

using glm::ivec2, glm::vec2, glm::vec3, glm::vec4;

/// The value of `const float name` in shaders/video.
float tuned(std::string_view name) {
    static const auto constants = [] {
        std::map<std::string, float, std::less<>> found;
        for (const gpu::ShaderFile& file : gpu::embedded_shaders()) {
            std::istringstream words(std::string(file.path.starts_with("video/") ? file.text : ""));
            std::string last;
            std::string word;
            std::string key;
            for (; words >> word; last = word)
                if (last == "const" && word == "float" && words >> key >> word >> word)
                    found[key] = std::strtof(word.c_str(), nullptr);
        }
        return found;
    }();
    const auto found = constants.find(name);
    if (found == constants.end())
        throw std::logic_error("no shader has the constant " + std::string(name));
    return found->second;
}

template <class Function>
void for_square(int low, int high, Function function) {
    for (int y = low; y <= high; ++y)
        for (int x = low; x <= high; ++x)
            function(ivec2(x, y));
}

template <class Function>
void for_each(Size size, Function function) {
    for (int y = 0; y < size.height; ++y)
        for (int x = 0; x < size.width; ++x)
            function(ivec2(x, y));
}

/// Pixel centres are at whole numbers.
template <class T>
T at(const Plane<T>& plane, vec2 position) {
    return plane.bilinear(position + 0.5F);
}

/// The mean of four diagonal taps.
template <class T>
T around(const Plane<T>& plane, vec2 position, float reach) {
    T sum{};
    for_square(0, 1, [&](ivec2 corner) { sum += at(plane, position + reach * vec2(2 * corner - 1)); });
    return sum / 4.0F;
}

vec2 to_vector(Size size) {
    return {size.width, size.height};
}

vec2 backdrop_at(const Flow& backdrop, ivec2 pixel, Size size) {
    return backdrop.bilinear((vec2(pixel) + 0.5F) / to_vector(size) * to_vector(backdrop.size));
}

vec2 spiral(int index) {
    const double angle = 2 * std::numbers::pi * (glm::fract(0.381966 * index) - 0.5);
    return {std::cos(angle), std::sin(angle)};
}

ivec2 rounded(vec2 position) {
    return {glm::roundEven(position)};
}

float difference(vec4 a, vec4 b) {
    return glm::dot(glm::abs(a - b), vec4(85));
}

float bits(float levels) {
    return std::log2(1 + levels / tuned("noise"));
}

float rising(float value, float half_way) {
    return value * value / (value * value + half_way * half_way);
}

float ramp(float value, float start, float span) {
    return glm::smoothstep(start, start + span, value);
}

float nearness(vec2 motion, vec2 behind) {
    return glm::distance(motion, behind) / (glm::distance(motion, behind) + tuned("half_nearness"));
}

/// From a motion to that side's flow, and back.
vec2 along(int side, vec2 motion) {
    return side == 0 ? motion : -motion;
}

float window_mismatch(const Both<vec4>& frames, int side, ivec2 pixel, vec2 motion) {
    float sum = 0;
    for_square(-1, 1, [&](ivec2 offset) {
        const vec4 there = at(frames.at(1 - side), vec2(pixel + offset) + along(side, motion));
        sum += (offset == ivec2(0) ? tuned("centre_weight") : (1 - tuned("centre_weight")) / 8) *
               bits(difference(frames.at(side)(pixel + offset), there));
    });
    return sum;
}

float unexplained(vec4 motion) {
    return motion.z * (1 + motion.w);
}

/// How still a pixel is, and how much it is an overlay's edge.
vec2 overlay_edge(const Both<vec4>& frames, const Flow& flow, ivec2 pixel) {
    const auto& [first, second] = frames;
    float edge = 0;
    float strongest = 0;
    for_square(-2, 2, [&, a = first(pixel), b = second(pixel)](ivec2 offset) {
        if (std::abs(offset.x * offset.y) != 2)
            return;
        const vec4 before = frames[0](pixel + offset);
        const vec4 after = frames[1](pixel + offset);
        const float contrast = std::min(difference(before, a), difference(after, b));
        strongest = std::max(strongest, contrast);
        edge = std::max(edge, rising(contrast, tuned("half_contrast")) *
                                  rising(difference(before, after), tuned("half_change")));
    });
    const float luma = glm::dot(vec3(first(pixel) - second(pixel)), vec3(0.299F, 0.587F, 0.114F));
    const float change = std::max(
        255 * std::abs(luma) / (tuned("still_noise") + tuned("still_share") * strongest),
        difference(first(pixel), second(pixel)) / (tuned("still_noise") + tuned("chroma_share") * strongest));
    const float still = 1 / (1 + std::pow(change, 4.0F));
    const vec2 landing = vec2(pixel) + flow(pixel);
    const float by_chance =
        rising(difference(at(first, landing), at(second, landing)), tuned("half_change")) *
        (1 - rising(difference(first(pixel), at(second, landing)), tuned("half_unexplained")));
    return {still, still * edge * (1 - by_chance)};
}

struct Checked {
    Checked(const Flows& flows, int direction, ivec2 pixel) {
        pixel = glm::clamp(pixel, ivec2(0), ivec2(to_vector(flows[0].size)) - 1);
        flow = flows.at(direction)(pixel);
        error = glm::length(flow + at(flows.at(1 - direction), vec2(pixel) + flow));
    }

    bool is_confirmed() const {
        return error < tuned("tolerance_pixels") + tuned("tolerance_share") * glm::length(flow);
    }

    vec2 flow{};
    float error = 0;
};

vec2 hidden_flow(const Flows& flows, int side, ivec2 pixel, vec2 guess) {
    const Checked own(flows, side, pixel);
    vec2 best = own.flow;
    float nearest = own.error;
    for (int i = 1; i <= 12 && !own.is_confirmed(); ++i) {
        const float radius =
            tuned("inner_radius") + tuned("probe_reach") * own.error * static_cast<float>(i) / 12;
        const Checked other(flows, side, pixel + rounded(radius * spiral(i)));
        if (other.is_confirmed() && glm::distance(other.flow, guess) < nearest) {
            nearest = glm::distance(other.flow, guess);
            best = other.flow;
        }
    }
    return best;
}

Picture stray_cells(const Picture& frame, const Picture& pixels) {
    return {ceil_div(frame.size, 2), [&](ivec2 cell) {
                const vec2 centre = vec2(2 * cell) + 0.5F;
                const float excess = unexplained(at(pixels, centre)) - tuned("explained");
                return vec4(vec3(at(frame, centre)),
                            std::clamp(excess / tuned("unexplained_span"), 0.0F, 1.0F));
            }};
}

/// The flow of the stray at this spot, or zero.
vec2 search_from(const Picture& own, const Picture& other, const Picture& other_frame, ivec2 spot) {
    std::vector<std::pair<ivec2, float>> window;
    float total = 0;
    for_square(-3, 3, [&](ivec2 offset) {
        window.emplace_back(spot + offset,
                            (tuned("context_weight") + own(spot + offset).a) *
                                std::exp2(-tuned("window_falloff") * glm::dot(vec2(offset), vec2(offset))));
        total += window.back().second;
    });
    // The mean difference, and the mean of what is unexplained.
    const auto compare = [&](auto other_at) {
        vec2 sum(0);
        for (const auto& [cell, weight] : window) {
            const vec4 there = other_at(cell);
            sum += weight * vec2(difference(vec4(vec3(own(cell)), there.a), there), there.a);
        }
        return sum / total;
    };
    float least = 1e9F;
    float rival = 1e9F;
    vec2 coarse(0);
    vec2 fine(0);
    for_square(-32, 31, [&](ivec2 shift) {
        const vec2 found = compare([&](ivec2 cell) { return other(cell + shift); });
        const float cost = found.x + tuned("taken_cost") * (1 - found.y);
        coarse = cost < least ? vec2(2 * shift) : coarse;
        least = std::min(least, cost);
        rival = found.y < tuned("rival_limit") ? std::min(rival, found.x) : rival;
    });
    least = 1e9F;
    for_square(-4, 3, [&](ivec2 shift) {
        const vec2 flow = coarse + 0.5F * vec2(shift);
        const float cost =
            compare([&](ivec2 cell) { return at(other_frame, vec2(2 * cell) + 0.5F + flow); }).x;
        fine = cost < least ? flow : fine;
        least = std::min(least, cost);
    });
    return least < std::min(rival - tuned("least_lead"), tuned("worst_match")) ? fine : vec2(0);
}

/// The motion and the lag of a pixel of one frame.
vec4 path_of(const Motion& motion, int side, ivec2 pixel, float time) {
    const vec2 move(motion.pixels.at(side)(pixel));
    const vec2 start = vec2(pixel) - static_cast<float>(side) * move;
    const vec4 sum = at(motion.accelerations[0], start) * (2 - time) +
                     at(motion.accelerations[1], start + move) * (1 + time);
    vec2 bend = 0.5F * vec2(sum) / (sum.z + tuned("prior_weight"));
    if (const float limit = tuned("largest_bend") * glm::length(move); glm::length(bend) > limit)
        bend *= limit / glm::length(bend);
    return {move, time * (1 - time) * bend};
}

/// A rank, and the offset to the claimant as the shader orders it; the least wins.
using Claim = std::array<int, 3>;
constexpr Claim unclaimed{255};

Plane<Claim> project(const Motion& motion, int side, float time) {
    const Picture& pixels = motion.pixels.at(side);
    Plane<Claim> claims(pixels.size, [](ivec2) { return unclaimed; });
    for_each(pixels.size, [&](ivec2 pixel) {
        const vec4 path = path_of(motion, side, pixel, time);
        const vec2 move(path);
        const vec2 back(at(motion.pixels.at(1 - side), vec2(pixel) + along(side, move)));
        const float cost =
            pixels(pixel).z + tuned("disagreement_cost") * std::log2(1 + glm::distance(move, back)) -
            tuned("claim_nearness") * nearness(move, backdrop_at(motion.backdrop, pixel, pixels.size));
        const ivec2 place =
            rounded(vec2(pixel) + (time - static_cast<float>(side)) * move - vec2(path.z, path.w));
        const ivec2 offset = (pixel - place) & 0xfff;
        if (claims.contains(place))
            claims[place] =
                std::min(claims[place],
                         {static_cast<int>(std::clamp(96 + 12 * cost, 0.0F, 254.0F)), offset.y, offset.x});
    });
    return claims;
}

constexpr int candidates = 16, standing_still = candidates - 1;

vec4 candidate_path(const Both<vec4>& paths, ivec2 pixel, int candidate) {
    const float growth =
        std::pow(tuned("spiral_end") / tuned("spiral_start"), static_cast<float>(candidate - 2) / 12);
    const ivec2 offset =
        candidate < 2 ? ivec2(0) : rounded(tuned("spiral_start") * growth * spiral(candidate));
    return candidate == standing_still ? vec4(0) : paths.at(candidate % 2)(pixel + offset);
}

vec2 position_in(int side, vec2 position, vec4 path, float time) {
    return position + vec2(path.z, path.w) + (static_cast<float>(side) - time) * vec2(path);
}

struct Prediction {
    vec4 path{};
    std::array<vec4, 2> colours{};
    /// The second frame's.
    float share = 0;
    float weight = 0;
};

Prediction predict(const Both<vec4>& frames, const Motion& motion, ivec2 pixel, vec4 path, bool stands_still,
                   float window, float time) {
    Prediction result{path};
    vec2 agreement;
    vec2 trust;
    vec2 stray;
    vec2 covered;
    vec2 outside(0);
    vec2 seen;
    for (const int side : {0, 1}) {
        const vec2 position = position_in(side, pixel, path, time);
        const vec4 own = at(motion.pixels.at(side), position);
        result.colours.at(side) = at(frames.at(side), position);
        agreement[side] =
            1 - rising(glm::distance(vec2(own), vec2(path)),
                       tuned("agreement_pixels") + tuned("agreement_share") * glm::length(vec2(path)));
        trust[side] = 1 - rising(own.z, tuned("half_trust"));
        stray[side] = std::max(own.w, 0.0F);
        covered[side] = stands_still ? 0 : std::max(-own.w, 0.0F);
        outside[side] = frames[0].contains(rounded(position)) ? 0 : 1;
        const float hidden = (1 - agreement[side]) * glm::mix(tuned("least_trust"), 1.0F, trust[side]);
        seen[side] = std::sqrt(1.001F - hidden) *
                     std::exp2(tuned("partnerless_gain") * own.z - tuned("covered_loss") * covered[side] -
                               tuned("outside_loss") * outside[side]);
    }
    const auto least = [](vec2 both) { return std::min(both.x, both.y); };
    float cost = tuned("window_cost") * window +
                 tuned("pixel_cost") * bits(difference(result.colours[0], result.colours[1]));
    cost -= tuned("hidden_relief") * std::pow((seen.x - seen.y) / (seen.x + seen.y), 2.0F) *
            std::max(cost - tuned("hidden_cost"), 0.0F);
    cost -=
        std::max({covered.x, covered.y, outside.x, outside.y}) * std::max(cost - tuned("unseen_cost"), 0.0F);
    const float near = nearness(vec2(path), backdrop_at(motion.backdrop, pixel, frames[0].size));
    const float gain =
        tuned("agreement_gain") * (agreement.x + agreement.y) + (stands_still ? tuned("still_gain") : 0) +
        least(agreement) * (tuned("near_gain") * near * least(trust) + tuned("stray_gain") * least(stray));
    result.weight = std::exp2(gain - cost - tuned("covered_cost") * least(glm::max(covered, outside)));
    result.share = time * seen.y / glm::mix(seen.x, seen.y, time);
    return result;
}

/// What Keys' cubic filter adds to a bilinear one.
vec4 detail_at(const Picture& frame, vec2 position) {
    const auto weight = [a = -tuned("sharpness")](float x) {
        x = std::abs(x);
        return x < 1 ? ((a + 2) * x - a - 3) * x * x + 1 : a * (((x - 5) * x + 8) * x - 4);
    };
    vec4 sum = -at(frame, position);
    for_square(-1, 2, [&](ivec2 offset) {
        const vec2 tap = glm::floor(position) + vec2(offset);
        sum += weight(tap.x - position.x) * weight(tap.y - position.y) * frame(ivec2(tap));
    });
    return sum;
}

} // namespace

Flow find_backdrop(const Flow& flow, Size grid) {
    const float share = tuned("window_share");
    return {grid, [&](ivec2 cell) {
                const vec2 centre =
                    glm::clamp((vec2(cell) + 0.5F) / to_vector(grid), share / 2, 1 - share / 2);
                vec2 median(0);
                for (int step = 0; step < 6; ++step) {
                    vec3 sum(0);
                    for_square(-3, 3, [&](ivec2 tap) {
                        const vec2 found =
                            flow.bilinear((centre + share * vec2(tap) / 7.0F) * to_vector(flow.size));
                        sum += vec3(found, 1) / (step == 0 ? 1 : 0.25F + glm::distance(found, median));
                    });
                    median = vec2(sum) / sum.z;
                }
                return median;
            }};
}

Plane<float> find_overlay(const Both<vec4>& frames, const Flow& flow, const Flow& backdrop) {
    const Flow edges(flow.size, [&](ivec2 pixel) { return overlay_edge(frames, flow, pixel); });
    ivec2 low(1 << 20);
    ivec2 high(-1);
    for_each(flow.size, [&](ivec2 pixel) {
        if (difference(frames[0](pixel), frames[1](pixel)) > tuned("least_change")) {
            low = glm::min(low, pixel);
            high = glm::max(high, pixel);
        }
    });
    return {flow.size, [&](ivec2 pixel) {
                if (high.x >= 0 && glm::clamp(pixel, low, high) != pixel &&
                    glm::all(glm::lessThan(vec3(frames[0](pixel)), vec3(tuned("brightest_bar")))))
                    return 1.0F;
                vec2 sum(0);
                for_square(0, 3, [&](ivec2 tap) {
                    const vec2 offset = vec2(tap) - 1.5F;
                    sum += std::exp2(-tuned("overlay_falloff") * glm::dot(offset, offset)) *
                           vec2(at(edges, vec2(pixel) + tuned("overlay_spacing") * offset).y, 1);
                });
                const vec2 company = around(edges, pixel, 2.0F / 3);
                const float moving =
                    rising(glm::length(backdrop_at(backdrop, pixel, flow.size)), tuned("slow_camera"));
                const float least = tuned("least_edges") + tuned("still_camera_edges") * (1 - moving);
                return edges(pixel).x *
                       ramp(sum.x / sum.y + tuned("stroke_gain") * edges(pixel).y * company.y, least,
                            tuned("edges_span")) *
                       ramp(company.x, tuned("least_company"), tuned("company_span"));
            }};
}

Both<vec4> prepare_pixels(const Both<vec4>& frames, const Flows& inner, const Flows& outer,
                          const Motion& motion, int side) {
    const Size size = frames[0].size;
    Both<vec4> result{Picture(size), Picture(size)};
    for_each(size, [&](ivec2 pixel) {
        const Checked own(inner, side, pixel);
        const Checked beyond(outer, 1 - side, pixel);
        const vec2 change = own.flow + beyond.flow;
        const vec2 errors((own.error + beyond.error) / tuned("error_scale"),
                          glm::length(change) / tuned("acceleration_scale"));
        result[1][pixel] = vec4(change, 1, 0) / (1 + glm::dot(errors, errors));

        const vec2 move =
            along(side, hidden_flow(inner, side, pixel, beyond.is_confirmed() ? -beyond.flow : own.flow));
        const float covered = std::min(tuned("fringe_gain") * around(motion.overlay, pixel, 0.5F), 1.0F);
        float least = 1e9F;
        const auto consider = [&](vec2 option, float margin, bool may_be_covered) {
            float found = window_mismatch(frames, side, pixel, option);
            if (may_be_covered)
                found -= at(motion.overlay, vec2(pixel) + along(side, option)) *
                         std::max(found - tuned("unseen_mismatch"), 0.0F);
            if (found + margin < least)
                result[0][pixel] = {option, found, -covered};
            least = std::min(least, found + margin);
        };
        consider(move, 0, own.error < tuned("sure_error"));
        consider(vec2(0), std::min(tuned("still_margin"), tuned("snap_margin") * glm::length(move)), false);
        consider(backdrop_at(motion.backdrop, pixel, size), tuned("backdrop_margin"), true);
    });
    return result;
}

Flow find_strays(const Both<vec4>& frames, const Both<vec4>& pixels, int side) {
    const Picture own = stray_cells(frames.at(side), pixels.at(side));
    const Picture other = stray_cells(frames.at(1 - side), pixels.at(1 - side));
    return {ceil_div(own.size, 8), [&](ivec2 tile) {
                ivec2 spot(0);
                float least = 2;
                for_square(0, 7, [&](ivec2 cell) {
                    float sum = 0;
                    for_square(-1, 1, [&](ivec2 offset) { sum += own(8 * tile + cell + offset).a; });
                    const float explained = std::floor(256 * (1 - sum / 9)) / 256;
                    spot = explained < least ? 8 * tile + cell : spot;
                    least = std::min(least, explained);
                });
                return 1 - least < tuned("least_unexplained")
                           ? vec2(0)
                           : along(side, search_from(own, other, frames.at(1 - side), spot));
            }};
}

Picture adopt_strays(const Both<vec4>& frames, const Both<vec4>& pixels, const Flow& strays, int side) {
    return {frames[0].size, [&](ivec2 pixel) {
                vec4 best = pixels.at(side)(pixel);
                const float own = unexplained(best);
                float least = own;
                for_square(-1, 1, [&](ivec2 offset) {
                    const vec2 stray = strays(pixel / 16 + offset);
                    const float found = window_mismatch(frames, side, pixel, stray);
                    const float partnered = at(pixels.at(1 - side), vec2(pixel) + along(side, stray)).z;
                    const float cost =
                        found + tuned("stray_margin") + tuned("theft_cost") * std::max(own - partnered, 0.0F);
                    if (stray != vec2(0) && cost < least) {
                        least = cost;
                        best = {stray, found, 1};
                    }
                });
                return best;
            }};
}

Both<vec4> trace_paths(const Motion& motion, float time) {
    const std::array claims{project(motion, 0, time), project(motion, 1, time)};
    const auto resolve = [&](int side) {
        return Picture(motion.overlay.size, [&](ivec2 pixel) {
            for (const int claimant : {side, 1 - side}) {
                Claim claim = claims.at(claimant)(pixel);
                if (claim == unclaimed)
                    for_square(-1, 1, [&](ivec2 offset) {
                        claim = std::min(claim, claims.at(claimant)(pixel + offset));
                    });
                if (claim != unclaimed)
                    return path_of(motion, claimant, pixel + ((ivec2(claim[2], claim[1]) ^ 0x800) - 0x800),
                                   time);
            }
            return path_of(motion, side, pixel, time);
        });
    };
    return {resolve(0), resolve(1)};
}

Blend blend_paths(const Both<vec4>& frames, const Motion& motion, const Both<vec4>& paths, float time) {
    const Size size = frames[0].size;
    std::vector<Plane<float>> mismatches;
    mismatches.reserve(candidates);
    for (int candidate = 0; candidate < candidates; ++candidate)
        mismatches.emplace_back(ceil_div(size, 2), [&](ivec2 cell) {
            const vec4 path = candidate_path(paths, 2 * cell, candidate);
            float sum = 0;
            for (const float tap : {-tuned("compare_spread"), tuned("compare_spread")})
                sum += difference(at(frames[0], position_in(0, vec2(2 * cell) + 0.5F + tap, path, time)),
                                  at(frames[1], position_in(1, vec2(2 * cell) + 0.5F + tap, path, time)));
            return bits(sum / 2);
        });

    Blend blend{Picture(size), Plane<float>(size)};
    for_each(size, [&](ivec2 pixel) {
        std::vector<Prediction> predictions;
        for (int candidate = 0; const Plane<float>& found : mismatches) {
            const vec2 cell = 0.5F * vec2(pixel) - 0.25F;
            const float window = (at(found, cell) + 4 * around(found, cell, tuned("window_reach") / 2)) / 5;
            predictions.push_back(predict(frames, motion, pixel, candidate_path(paths, pixel, candidate),
                                          candidate == standing_still, window, time));
            ++candidate;
        }
        const auto mean = [&](auto value_of) {
            decltype(value_of(Prediction())) sum{};
            float total = 0;
            for (const Prediction& one : predictions) {
                sum += one.weight * value_of(one);
                total += one.weight;
            }
            return sum / total;
        };
        const auto square = [](auto vector) { return glm::dot(vector, vector); };
        const vec4 colour =
            mean([](const auto& one) { return glm::mix(one.colours[0], one.colours[1], one.share); });
        const vec4 path = mean([](const auto& one) { return one.path; });
        const float variance = mean([&](const auto& one) {
            return glm::mix(square(one.colours[0] - colour), square(one.colours[1] - colour), one.share);
        });
        const float spread = std::sqrt(mean([&](const auto& one) { return square(vec2(one.path - path)); }));
        const float half_detail =
            std::hypot(tuned("detail_pixels"), tuned("detail_share") * glm::length(vec2(path)));
        const vec4 detail = glm::mix(detail_at(frames[0], position_in(0, pixel, path, time)),
                                     detail_at(frames[1], position_in(1, pixel, path, time)),
                                     mean([](const auto& one) { return one.share; }));
        const vec4 sharp =
            colour + glm::max(detail * (1 - rising(spread, half_detail)), -0.5F * glm::abs(colour));
        blend.colours[pixel] = {vec3(sharp), std::clamp(sharp.a, 0.0F, 1.0F)};
        blend.doubts[pixel] = 255 * std::sqrt(std::min(variance / 3, 1.0F));
    });
    return blend;
}

Picture finish_frame(const Both<vec4>& frames, const Motion& motion, const Blend& blend, float time) {
    return {frames[0].size, [&](ivec2 pixel) {
                const float doubt = std::pow(blend.doubts(pixel) + 0.01F, tuned("own_doubt")) *
                                    std::pow(around(blend.doubts, pixel, tuned("doubt_reach")) + 0.01F,
                                             1 - tuned("own_doubt"));
                const float radius = tuned("largest_radius") * doubt / (doubt + tuned("half_radius"));
                const vec4 own = blend.colours(pixel);
                const vec4 centre =
                    glm::mix(own, around(blend.colours, pixel, 0.75F), rising(doubt, tuned("half_speckle")));
                vec4 sum = centre;
                float total = 1;
                for (int i = 0; i < 16; ++i) {
                    const vec4 tap = at(blend.colours, vec2(pixel) + radius * (static_cast<float>(i) + 1.5F) /
                                                                         16 * spiral(i));
                    const float weight = 1 - rising(difference(tap, centre), tuned("edge_doubts") * doubt);
                    sum += weight * tap;
                    total += weight;
                }
                return glm::mix(glm::mix(own, sum / total, rising(doubt, tuned("half_strength"))),
                                glm::mix(frames[0](pixel), frames[1](pixel), time), motion.overlay(pixel));
            }};
}

} // namespace parallax::test::reference
