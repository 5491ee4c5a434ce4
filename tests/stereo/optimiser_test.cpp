#include "stereo/rig.hpp"
#include "stereo/scenes.hpp"
#include "support/catch.hpp"

using namespace parallax;
using namespace parallax::test;

namespace {

constexpr std::array<glm::ivec2, 8> directions{
    {{1, 0}, {-1, 0}, {0, 1}, {0, -1}, {1, 1}, {-1, -1}, {-1, 1}, {1, -1}}};
constexpr glm::ivec2 origin{2, 1};

int edge_between(const Image& picture, glm::ivec2 a, glm::ivec2 b) {
    return colour_step(picture, origin.x + a.x, origin.y + a.y, origin.x + b.x, origin.y + b.y);
}

double least_at(const Cells& cells, glm::ivec2 point) {
    double least = HUGE_VAL;
    for (int d = 0; d < cells.count; ++d)
        least = std::min(least, cells.at(point.x, point.y, d));
    return least;
}

Cells path_costs(const Smoothness& smoothness, const Cells& costs, const Image& picture,
                 glm::ivec2 direction) {
    const double step = std::round(smoothness.step_penalty * stereo::optimiser_unit);
    const double full_jump = std::round(smoothness.jump_penalty * stereo::optimiser_unit);
    const auto [width, height] = costs.size;
    Cells path = costs;
    for (int row = 0; row < height; ++row)
        for (int column = 0; column < width; ++column) {
            const glm::ivec2 point{direction.x < 0 ? width - 1 - column : column,
                                   direction.y < 0 ? height - 1 - row : row};
            const glm::ivec2 before = point - direction;
            if (!inside(before.x, before.y, costs.size))
                continue;
            const double contrast = smoothness.edge_contrast;
            const double jump = std::max(
                step, std::floor(full_jump * contrast / (contrast + edge_between(picture, point, before))));
            const double least = least_at(path, before);
            for (int d = 0; d < costs.count; ++d) {
                const auto previous = [&](int e) {
                    return path.at(before.x, before.y, std::clamp(e, 0, costs.count - 1));
                };
                const double cheapest =
                    std::min({previous(d), previous(d - 1) + step, previous(d + 1) + step, least + jump});
                path.at(point.x, point.y, d) += cheapest - least;
            }
        }
    return path;
}

/// What each point has received from each direction.
using Messages = std::vector<Cells>;

void send_messages(const Smoothness& smoothness, const Cells& data, const Image& picture, int level,
                   glm::ivec2 from, Messages& messages) {
    for (int direction = 0; direction < 4; ++direction) {
        const glm::ivec2 to = from + directions[direction];
        if (!inside(to.x, to.y, data.size))
            continue;
        Cells sums({1, 1}, data.count);
        sums.for_each([&](int, int, int d, double& sum) {
            sum = data.at(from.x, from.y, d);
            for (int other = 0; other < 4; ++other)
                sum += other != direction ? messages[other].at(from.x, from.y, d) : 0;
        });
        const double contrast = smoothness.edge_contrast;
        const double edge = edge_between(picture, from << level, to << level);
        const double jump =
            std::max<double>(smoothness.step_penalty, smoothness.jump_penalty * contrast / (contrast + edge));
        const double least = least_at(sums, {0, 0});
        for (int d = 0; d < data.count; ++d) {
            double cheapest = least + jump;
            for (int e = 0; e < data.count; ++e)
                cheapest =
                    std::min(cheapest, sums.values[e] + double{smoothness.step_penalty} * std::abs(d - e));
            messages[direction ^ 1].at(to.x, to.y, d) = cheapest - least;
        }
    }
}

Messages propagate(const BeliefPropagation& bp, Cells data, const Image& picture, int level) {
    Messages messages(4, Cells(data.size, data.count));
    if (level + 1 < bp.levels) {
        Cells coarser(ceil_div(data.size, 2), data.count);
        data.for_each([&](int x, int y, int d, double cost) { coarser.at(x / 2, y / 2, d) += cost; });
        const Messages seeds = propagate(bp, coarser, picture, level + 1);
        for (int direction = 0; direction < 4; ++direction)
            messages[direction].for_each([&](int x, int y, int d, double& message) {
                message = seeds[direction].at(x / 2, y / 2, d);
            });
    }
    for (int iteration = 0; iteration < bp.iterations; ++iteration)
        for (int y = 0; y < data.size.height; ++y)
            for (int x = (y + iteration) % 2; x < data.size.width; x += 2)
                send_messages(bp.smoothness, data, picture, level, {x, y}, messages);
    return messages;
}

Cells beliefs(const BeliefPropagation& bp, Cells costs, const Image& picture) {
    for (double& cost : costs.values)
        cost /= stereo::full_unit;
    for (const Cells& messages : propagate(bp, costs, picture, 0))
        costs.for_each([&](int x, int y, int d, double& belief) { belief += messages.at(x, y, d); });
    Cells stored = costs;
    stored.for_each([&](int x, int y, int, double& belief) {
        const double excess = std::max(stereo::optimiser_unit * least_at(costs, {x, y}) - 127, 0.0);
        belief = std::min(stereo::optimiser_unit * belief - excess, 255.0);
    });
    return stored;
}

} // namespace

TEST_CASE("every path of semi-global matching equals the recurrence") {
    const auto [size, count] = GENERATE(table<Size, int>({{{37, 23}, 1},
                                                          {{23, 37}, 37},
                                                          {{1, 9}, 37},
                                                          {{21, 13}, 128},
                                                          {{13, 11}, 200},
                                                          {{11, 7}, 500},
                                                          {{9, 5}, 2048}}));
    CAPTURE(size.width, count);
    const SemiGlobalMatching sgm{{0.5F, 5, 12}, count == 128 ? 4 : 8};
    const Cells costs = random_cells(size, count, static_cast<int>(stereo::optimiser_unit));
    const Image picture = noise_picture({size.width + 4, size.height + 3}, 3, 1, 100, 108);
    for (const Path path : distinct_paths()) {
        Rig rig(path);
        const stereo::Volume paths =
            stereo::optimise(rig.gpu, sgm, rig.upload({costs}, 0, origin), rig.guide(picture));
        REQUIRE(paths.layers == sgm.paths);
        for (int layer = 0; layer < sgm.paths; ++layer)
            CHECK(largest_difference(Rig::download(paths, layer),
                                     path_costs(sgm.smoothness, costs, picture, directions[layer])) == 0);
    }
}

TEST_CASE("belief propagation equals plain message passing") {
    using Kind = BeliefPropagation::Messages;
    const auto [size, count, bp] = GENERATE(table<Size, int, BeliefPropagation>({
        {{21, 13}, 37, {{0.2F, 1.5F, 15}, 3, 5, Kind::u16}},
        {{21, 13}, 37, {{0.2F, 1.5F, 15}, 3, 2, Kind::u16, 20000}},
        // A step so cheap that messages reach over many lanes.
        {{9, 7}, 200, {{0.01F, 1, 15}, 2, 3, Kind::f32}},
        {{3, 2}, 1100, {{0.3F, 2, 15}, 1, 4, Kind::u16}},
    }));
    CAPTURE(count, bp.iterations);
    Cells costs = random_cells(size, count, 255);
    // Few cheap cells, or every message would be nearly flat.
    for (double& cost : costs.values)
        cost = cost < 5 ? cost : 128 + std::floor(cost / 2);
    const Image picture = noise_picture({size.width + 4, size.height + 3}, 3, 1, 100, 120);
    const Cells expected = beliefs(bp, costs, picture);
    for (const Path path : distinct_paths()) {
        Rig rig(path);
        const stereo::Volume result =
            stereo::optimise(rig.gpu, bp, rig.upload({costs}, 0, origin), rig.guide(picture));
        CHECK(largest_difference(Rig::download(result), expected) < 0.75);
    }
}
