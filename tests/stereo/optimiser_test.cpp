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

/// A line is cut `length` points from its end, and again as far from there.
struct Cuts {
    int length = 1 << 24;
    int run_up = 0;
};

/// One step of the recurrence, from the path costs of the point before.
std::vector<double> step_along(const Smoothness& smoothness, std::vector<double> before, const Cells& costs,
                               glm::ivec2 point, int edge) {
    const double step = std::round(smoothness.step_penalty * stereo::optimiser_unit);
    const double contrast = smoothness.edge_contrast;
    const double full_jump = std::round(smoothness.jump_penalty * stereo::optimiser_unit);
    const double jump = std::max(step, std::floor(full_jump * contrast / (contrast + edge)));
    // What leaves the shortlist is forgotten.
    for (int d = 0; d < costs.count; ++d)
        before[d] = costs.at(point.x, point.y, d) < absent ? before[d] : absent;
    const double least = std::ranges::min(before);
    std::vector<double> path(costs.count);
    for (int d = 0; d < costs.count; ++d) {
        const double beside = std::min(before[std::max(d - 1, 0)], before[std::min(d + 1, costs.count - 1)]);
        path[d] = std::min(costs.at(point.x, point.y, d) +
                               std::min({before[d], beside + step, least + jump}) - least,
                           absent);
    }
    return path;
}

Cells path_costs(const Smoothness& smoothness, const Cells& costs, const Image& picture, glm::ivec2 direction,
                 Cuts cuts = {}, int spacing = 1) {
    Cells paths = costs;
    const auto walk = [&](const std::vector<glm::ivec2>& line, int end) {
        std::vector<double> path(costs.count);
        for (int i = std::max(end - cuts.length - cuts.run_up, 0); i < end; ++i) {
            const glm::ivec2 point = line[i];
            path = step_along(smoothness, path, costs, point,
                              edge_between(picture, spacing * point, spacing * (point - direction)));
            if (i >= end - cuts.length)
                std::ranges::copy(path, &paths.at(point.x, point.y, 0));
        }
    };
    for (int y = 0; y < costs.size.height; ++y)
        for (int x = 0; x < costs.size.width; ++x) {
            if (inside(x - direction.x, y - direction.y, costs.size))
                continue;
            std::vector<glm::ivec2> line;
            for (glm::ivec2 point{x, y}; inside(point.x, point.y, costs.size); point += direction)
                line.push_back(point);
            for (auto end = static_cast<int>(line.size()); end > 0; end -= cuts.length)
                walk(line, end);
        }
    return paths;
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

TEST_CASE("the paths of a narrowed search equal the recurrence, stretch by stretch") {
    using Kind = stereo::VolumeShape::Kind;
    const auto [kind, stride, size, count, cuts] =
        GENERATE(table<Kind, int, Size, int, Cuts>({{Kind::narrowed, 1, {48, 32}, 53, {}},
                                                    {Kind::narrowed, 2, {200, 16}, 70, {112, 32}},
                                                    {Kind::narrowed, 2, {8, 200}, 300, {112, 32}},
                                                    {Kind::coarse, 2, {100, 12}, 14, {64, 16}},
                                                    {Kind::coarse, 2, {4, 100}, 64, {64, 16}}}));
    CAPTURE(size.width, count);
    const SemiGlobalMatching sgm{{0.5F, 5, 12}};
    const stereo::VolumeShape shape{{origin, size}, {0, count}, stride, kind};
    const Shortlists lists = shape.is_narrowed() ? random_shortlists(shape) : Shortlists();
    const Cells costs =
        narrowed(random_cells(size, count, static_cast<int>(stereo::optimiser_unit)), shape, lists);
    const Image picture = noise_picture({203, 199}, 3, 1, 100, 108);
    for (const Path path : distinct_paths()) {
        Rig rig(path);
        const stereo::Volume paths =
            stereo::optimise(rig.gpu, sgm, rig.upload({costs}, shape, lists), rig.guide(picture));
        for (int layer = 0; layer < 4; ++layer)
            CHECK(largest_difference(Rig::download(paths, layer, lists),
                                     path_costs(sgm.smoothness, costs, picture, directions[layer], cuts,
                                                shape.point_pixels() / stride)) == 0);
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
