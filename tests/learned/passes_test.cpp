// Each pass without weights against a plain reference, at odd sizes.
#include "core/arithmetic.hpp"
#include "learned/correlation.hpp"
#include "learned/rig.hpp"
#include "support/catch.hpp"

using namespace parallax;
using namespace parallax::learned;
using namespace parallax::test;
using glm::ivec2, glm::vec2, glm::vec3, glm::vec4;

namespace {

constexpr Size size{19, 13};

float leaves_frame(vec2 landing) {
    return landing == glm::clamp(landing, vec2(-0.5F), vec2(size.width, size.height) - 0.5F) ? 0 : 1;
}

/// The mean of `count` flows, by the softmax of their votes.
template <class Votes, class Flows>
vec2 elect(int count, Votes vote, Flows flow) {
    vec3 sums(0);
    for (int i = 0; i < count; ++i)
        sums += std::exp(vote(i)) * vec3(flow(i), 1);
    return vec2(sums) / sums.z;
}

struct Choices {
    Choices(LearnedRig& rig, float reach)
        : flows{rig.random_flow(size, reach), rig.random_flow(size, reach), rig.random_flow(size, reach)},
          textures{rig.upload(flows[0]), rig.upload(flows[1]), rig.upload(flows[2])} {}

    vec2 at(ivec2 p, int index, int spacing = 1) const {
        return index < 3 ? flows.at(index)(p) : flows[0](p + spacing * neighbours.at(index - 3));
    }

    std::array<Plane<vec2>, 3> flows;
    Candidates textures;
};

template <class Flows>
vec2 decided(const Slices& decision, ivec2 p, int first_channel, float scale, float gain, Flows flow) {
    const auto value = [&](int i) { return channel(decision, first_channel + i, p); };
    float energy = 0;
    for (int i = 0; i < 11; ++i)
        energy += scale * scale * glm::dot(flow(i), flow(i));
    return elect(11, value, flow) + gain * energy / (energy + 0.1F) * vec2(value(12), value(13));
}

Slices unit_length(Slices slices) {
    for (const std::size_t first : {0, 8})
        for (std::size_t pixel = 0; pixel < size.area(); ++pixel) {
            float squares = 1e-4F;
            for (const Plane<vec4>& slice : std::span(slices).subspan(first, 8))
                squares += glm::dot(slice.values[pixel], slice.values[pixel]);
            for (Plane<vec4>& slice : std::span(slices).subspan(first, 8))
                slice.values[pixel] /= std::sqrt(squares);
        }
    return slices;
}

/// Zero outside the frame, and bilinear between pixels.
float correlation(const Slices& units, int source, ivec2 p, vec2 flow) {
    const vec2 landing = vec2(p) + flow;
    float sum = 0;
    for (int corner = 0; corner < 4; ++corner) {
        const ivec2 q = ivec2(glm::floor(landing)) + ivec2(corner % 2, corner / 2);
        const vec2 shares = 1.0F - glm::abs(landing - vec2(q));
        for (int i = 0; i < 8 && units[0].contains(q); ++i)
            sum += shares.x * shares.y * glm::dot(units[8 * source + i](p), units[8 * (1 - source) + i](q));
    }
    return sum;
}

} // namespace

TEST_CASE("a picture is prepared as the reference does it") {
    LearnedRig rig;
    const Plane<vec4> picture({37, 19}, [&](ivec2) {
        return 0.5F + vec4{rig.random(0.5F), rig.random(0.5F), rig.random(0.5F), 0.5F};
    });
    const Tensor pictures(rig.gpu, picture.size, 4, 2);
    prepare(rig.gpu, {rig.upload(picture), imaging::Input::colour}, pictures.frame(1));

    const auto luma = [&](ivec2 p) { return glm::dot(vec3(picture(p)), vec3(0.299F, 0.587F, 0.114F)); };
    CHECK(share_near(pictures, 1, 0.008F, [&](ivec2 p) {
              float mean = 0;
              float squares = 0;
              for (int i = 0; i < 25; ++i) {
                  const float value = luma(p + ivec2(i % 5, i / 5) - 2);
                  mean += value / 25;
                  squares += value * value / 25;
              }
              const vec4 logs = glm::log(picture(p) + 0.03F);
              return vec4(std::log(luma(p) + 0.03F) + 1, 2 * (logs.r - logs.g), 2 * (logs.b - logs.g),
                          (luma(p) - mean) / std::sqrt(squares - mean * mean + 6e-5F));
          }) == 1);
}

TEST_CASE("the evidence on a flow matches the reference") {
    LearnedRig rig;
    const int source = GENERATE(0, 1);
    const int reach = 2 * source;
    const Slices pictures = rig.random_slices(size, 2, 0.5F);
    const Choices given(rig, 2);
    const Tensor evidence = inspect(rig.gpu, {rig.upload(pictures, 2), source}, given.textures.flow,
                                    given.textures.first_rival, given.textures.second_rival, reach);

    const Plane<vec4>& own = pictures[source];
    const auto landing = [&](ivec2 p) { return vec2(p) + given.flows[0](p); };
    const auto change = [&](ivec2 p) { return pictures[1 - source].bilinear(landing(p) + 0.5F) - own(p); };
    CHECK(share_near(evidence, 0, 0.025F, [&](ivec2 p) {
              const float miss = glm::length(given.flows[0](p) + given.flows[1].bilinear(landing(p) + 0.5F));
              return vec4(std::log1p(miss), std::log1p(8 * glm::length(vec3(change(p)))),
                          std::abs(change(p).w), leaves_frame(landing(p)));
          }) == 1);
    CHECK(share_near(evidence, 1, 0.025F, [&](ivec2 p) {
              vec2 expected(0);
              for (int i = 0; i < 4; ++i)
                  expected += given.flows[2](p + reach * neighbours.at(i)) / 4.0F;
              const vec2 slope = vec2(own(p + ivec2(1, 0)).w - own(p - ivec2(1, 0)).w,
                                      own(p + ivec2(0, 1)).w - own(p - ivec2(0, 1)).w) /
                                 2.0F;
              return vec4(signed_log(4.0F * (given.flows[0](p) - expected)),
                          signed_log(-4 * change(p).w * slope / (glm::dot(slope, slope) + 0.3F)));
          }) == 1);
}

TEST_CASE("pooling weighs a flow by its doubt") {
    LearnedRig rig;
    const int factor = GENERATE(2, 4);
    const Plane<vec2> flow = rig.random_flow(size, 20);
    const Slices doubt = rig.random_slices(size, 2, 3);
    const Flow pooled = pool(rig.gpu, rig.upload(flow), rig.upload(doubt), factor);
    REQUIRE(pooled.size == ceil_div(size, factor));
    CHECK(share_near(pooled, 0, 1e-4F, [&](ivec2 p) {
              const auto at = [&](int i) { return factor * p + ivec2(i % factor, i / factor); };
              return elect(
                  factor * factor, [&](int i) { return -doubt[0](at(i)).x; },
                  [&](int i) { return flow(at(i)) / static_cast<float>(factor); });
          }) == 1);
}

TEST_CASE("convex upsampling matches the reference") {
    LearnedRig rig;
    const int factor = GENERATE(2, 4);
    const Plane<vec2> flow = rig.random_flow(ceil_div(size, factor), 9);
    const Slices votes = rig.random_slices(flow.size, 9 * factor * factor / 4, 5);
    const Flow result = upsample(rig.gpu, rig.upload(flow), rig.upload(votes), factor, size);
    CHECK(share_near(result, 0, 1e-3F, [&](ivec2 p) {
              const int place = p.y % factor * factor + p.x % factor;
              return elect(
                  9, [&](int i) { return channel(votes, i * factor * factor + place, p / factor); },
                  [&](int i) {
                      return static_cast<float>(factor) * flow(p / factor + ivec2(i % 3, i / 3) - 1);
                  });
          }) == 1);
}

TEST_CASE("an update is a vote and a step, which shrinks where nothing moves") {
    LearnedRig rig;
    const Choices choices(rig, GENERATE(6.0F, 0.02F));
    const Slices decision = rig.random_slices(size, 4, 4);
    const Flow result = update(rig.gpu, choices.textures, rig.upload(decision), 8);
    CHECK(share_near(result, 0, 1e-3F, [&](ivec2 p) {
              return decided(decision, p, 0, 8, 0.5F, [&](int i) { return choices.at(p, i); });
          }) == 1);
}

TEST_CASE("spreading fits an affine motion to the flows of trusted pixels that are alike") {
    LearnedRig rig;
    const Plane<vec2> flow = rig.random_flow({53, 47}, 6);
    const Slices affinity = rig.random_slices(flow.size, 4);
    std::vector<ivec2> taps{{1, 1}, {2, 0},  {2, 3},  {4, 2},  {1, 5},   {7, 0},
                            {6, 6}, {10, 3}, {4, 12}, {15, 0}, {14, 12}, {7, 22}};
    for (std::size_t i = 0; i < 36; ++i)
        taps.emplace_back(-taps[i].y, taps[i].x);
    taps.emplace_back(0, 0);

    CHECK(share_near(spread(rig.gpu, rig.upload(flow), rig.upload(affinity)), 0, 1e-3F, [&](ivec2 p) {
              const auto vote = [&](int i) {
                  const ivec2 q = p + taps[i];
                  float sum = channel(affinity, 15, q);
                  for (int key = 4; key < 15; ++key)
                      sum -= std::pow(channel(affinity, key, q) - channel(affinity, key, p), 2.0F);
                  const vec4 traits(1, std::log(glm::length(vec2(taps[i]))),
                                    std::log1p(4 * glm::distance(flow(q), flow(p))),
                                    std::log1p(glm::length(flow(q))) - std::log1p(glm::length(flow(p))));
                  return q == p ? sum : sum + glm::dot(affinity[0](p), traits);
              };
              glm::mat3 normal(0);
              glm::mat2x3 moments(0);
              for (int i = 0; i < 49; ++i) {
                  const vec3 place(taps[i], 1);
                  const glm::mat3 ridge(vec3(3, 0, 0), vec3(0, 3, 0), vec3(0));
                  normal += std::exp(vote(i)) * (glm::outerProduct(place, place) + ridge);
                  moments += std::exp(vote(i)) * glm::outerProduct(place, flow(p + taps[i]));
              }
              return vec3(0, 0, 1) * (glm::inverse(normal) * moments);
          }) == 1);
}

TEST_CASE("the last update follows the backward flow, keeps to the largest motion and gives a belief") {
    LearnedRig rig;
    const Choices choices(rig, 3);
    const Slices decision = rig.random_slices(ceil_div(size, 2), 16, 4);
    const gpu::TextureLease flow = rig.gpu.texture(GL_RG32F, size);
    const gpu::TextureLease belief = rig.gpu.texture(GL_R32F, size);
    conclude(rig.gpu, choices.textures, rig.upload(decision), {flow, belief, 2});

    const auto first_channel = [](ivec2 p) { return 16 * (p.y % 2 * 2 + p.x % 2); };
    CHECK(share_near(flow, 0, 0.025F, [&](ivec2 p) {
              const vec2 returned = -choices.flows[2].bilinear(vec2(p) + 0.5F + choices.flows[0](p));
              const vec2 free = decided(decision, p / 2, first_channel(p), 1, 0.125F,
                                        [&](int i) { return i == 2 ? returned : choices.at(p, i, 2); });
              return free * std::min(1.0F, 2 / glm::length(free));
          }) == 1);
    CHECK(share_near(belief, 0, 1e-4F, [&](ivec2 p) {
              return 1 / (1 + std::exp(-channel(decision, first_channel(p) + 11, p / 2)));
          }) == 1);
}

TEST_CASE("descriptors are normalised, looked up and searched as the reference does it") {
    LearnedRig rig;
    const int source = GENERATE(0, 1);
    const Slices raw = rig.random_slices(size, 16, 3);
    const Slices units = unit_length(raw);
    const Tensor descriptors = normalise(rig.gpu, std::move(rig.upload(raw, 2)));
    for (int layer = 0; layer < 16; ++layer)
        CHECK(share_near(descriptors, layer, 1e-3F, [&](ivec2 p) { return units[layer](p); }) == 1);

    const Choices choices(rig, 5);
    const Tensor observation = observe(rig.gpu, {descriptors, source}, choices.textures);
    for (int i = 0; i < 11; ++i)
        CHECK(share_near(observation, i, 0.01F, [&](ivec2 p) {
                  const vec2 flow = choices.at(p, i);
                  const vec2 offset =
                      i == 0 ? 0.3F * signed_log(flow) : 0.5F * signed_log(4.0F * (flow - choices.at(p, 0)));
                  return vec4(offset, 2 * correlation(units, source, p, flow), leaves_frame(vec2(p) + flow));
              }) == 1);
    for (int slice = 0; slice < 13; ++slice)
        CHECK(share_near(observation, 11 + slice, 0.01F, [&](ivec2 p) {
                  vec4 window(0);
                  for (int tap = 4 * slice; tap < std::min(4 * slice + 4, 49); ++tap)
                      window[tap % 4] = 2 * correlation(units, source, p,
                                                        choices.at(p, 0) + vec2(ivec2(tap % 7, tap / 7) - 3));
                  return window;
              }) == 1);

    // Rounding may tip a tie, so it is the score that must be the best.
    const Plane<vec2> found =
        to_plane<vec2>(search(rig.gpu, {descriptors, source}, choices.textures.flow, {4, 2}));
    const Plane<float> shortfall(size, [&](ivec2 p) {
        const vec2 centre = glm::floor(choices.at(p, 0) + 0.5F);
        const auto score = [&](vec2 flow) {
            return correlation(units, source, p, flow) - 1e-3F * glm::distance(flow, centre);
        };
        float best = -1;
        for (int tap = 0; tap < 45; ++tap)
            best = std::max(best, score(centre + vec2(ivec2(tap % 9, tap / 9) - ivec2(4, 2))));
        return std::abs(best - score(found(p)));
    });
    CHECK(std::ranges::all_of(shortfall.values, [](float value) { return value < 2e-3F; }));
}
