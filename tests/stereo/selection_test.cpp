#include "stereo/rig.hpp"
#include "stereo/scenes.hpp"
#include "support/catch.hpp"

#include <numeric>

using namespace parallax;
using namespace parallax::test;

namespace {

struct Selected {
    std::uint32_t key;
    float disparity;
    float margin;
};

std::uint32_t key_of(double cost, int index) {
    return static_cast<std::uint32_t>(cost) << 11 | index;
}

Selected select_at(const Selection& selection, const Cells& costs, int minimum, int x, int y) {
    const auto cost = [&](int d) { return costs.at(x, y, d); };
    int best = 0;
    for (int d = 0; d < costs.count; ++d)
        best = cost(d) < cost(best) ? d : best;
    double second_best = HUGE_VAL;
    for (int d = 0; d < costs.count; ++d)
        second_best = std::abs(d - best) > 1 ? std::min(second_best, cost(d)) : second_best;
    double disparity = minimum + best;
    if (selection.subpixel && best > 0 && best < costs.count - 1 &&
        std::max(cost(best - 1), cost(best + 1)) < absent) {
        const double below = cost(best - 1);
        const double above = cost(best + 1);
        disparity += (below - above) / (below + above - 2 * cost(best) + std::abs(below - above));
    }
    const bool unique = selection.uniqueness == 0 || second_best > cost(best) * (1 + selection.uniqueness);
    return {key_of(cost(best), best), unique ? static_cast<float>(disparity) : unknown,
            static_cast<float>((second_best - cost(best)) / (second_best + 1))};
}

/// In 256ths, for each run and a spare at each end. `corner` is the tile's first block.
std::vector<int> votes_of_tile(const Cells& sums, const Cells& upright_sums, glm::ivec2 corner) {
    std::vector<int> votes(sums.count + 2);
    for (int y = std::max(corner.y - 1, 0); y < std::min(corner.y + 5, sums.size.height); ++y)
        for (int x = std::max(corner.x - 1, 0); x < std::min(corner.x + 5, sums.size.width); ++x) {
            const double share = inside(x - corner.x, y - corner.y, {4, 4}) ? 1 : 0.4;
            const auto best_in = [&](const Cells& costs) {
                return static_cast<int>(select_at({}, costs, 0, x, y).key % 2048);
            };
            const int best = best_in(sums);
            const auto vote = [&](int run, double weight, double halving) {
                if (run >= 0 && run < sums.count)
                    votes[run + 1] +=
                        static_cast<int>(256 * share * weight *
                                         std::exp2((sums.at(x, y, best) - sums.at(x, y, run)) / halving));
            };
            vote(best, 1, HUGE_VAL);
            vote(best_in(upright_sums), 0.35, HUGE_VAL);
            vote(best - 1, 0.15, 33);
            vote(best + 1, 0.15, 33);
        }
    return votes;
}

Shortlists::value_type leading_runs(const std::vector<int>& votes) {
    std::vector<std::uint16_t> runs(votes.size() - 2);
    std::iota(runs.begin(), runs.end(), 0);
    std::ranges::stable_sort(runs, std::greater(),
                             [&](int run) { return votes[run + 1] + (votes[run] + votes[run + 2]) / 20; });
    Shortlists::value_type leaders{};
    std::copy_n(runs.begin(), leaders.size(), leaders.begin());
    std::ranges::sort(leaders);
    return leaders;
}

struct Targets {
    Targets(Rig& rig, Size size)
        : disparities(rig.gpu.texture(GL_R32F, size)), margins(rig.gpu.texture(GL_R32F, size)),
          right_keys(rig.gpu.texture(GL_R32UI, size)) {
        stereo::clear_keys(rig.gpu, right_keys);
    }
    stereo::Matches matches() const { return {disparities, margins, right_keys}; }

    gpu::TextureLease disparities;
    gpu::TextureLease margins;
    gpu::TextureLease right_keys;
};

void offer(std::vector<std::uint32_t>& keys, Size size, int x, int y, std::uint32_t key) {
    if (inside(x, y, size))
        keys[y * size.width + x] = std::min(keys[y * size.width + x], key);
}

/// Of a grey picture, centred on 0.
int response(const BlockMatcher& matcher, const Image& picture, int x, int row) {
    if (x <= 0 || x >= picture.width() - 1)
        return 0;
    const int last = picture.height() - 1;
    const int y = std::clamp(row, 0, last);
    const auto at = [&](int dx, int dy) {
        return level_at(picture, x + dx, last - std::abs(last - std::abs(y + dy)), 0);
    };
    double value = 0;
    if (matcher.prefilter == BlockMatcher::Prefilter::sobel) {
        value = at(1, -1) - at(-1, -1) + 2 * (at(1, 0) - at(-1, 0)) + at(1, 1) - at(-1, 1);
    } else {
        int sum = 0;
        for (int i = 0; i < 81; ++i)
            sum += at(i % 9 - 4, i / 9 - 4);
        value = 4 * ((4 * at(0, 0) + at(-1, 0) + at(1, 0) + at(0, -1) + at(0, 1)) / 8.0 - sum / 81.0);
    }
    return std::clamp(static_cast<int>(std::floor(value + 0.5)), -matcher.cap, matcher.cap);
}

Cells responses(const BlockMatcher& matcher, const Image& picture) {
    Cells all(picture.size(), 1);
    all.for_each([&](int x, int y, int, double& value) { value = response(matcher, picture, x, y); });
    return all;
}

Cells block_sums(const Cells& left, const Cells& right, int window, DisparityRange range) {
    Cells sums(left.size, range.count);
    sums.for_each([&](int x, int y, int d, double& sum) {
        for (int row = y - window / 2; row <= y + window / 2; ++row)
            for (int column = x - window / 2; column <= x + window / 2; ++column)
                sum += std::abs(left.at(column, row, 0) - right.at(column - range.minimum - d, row, 0));
    });
    return sums;
}

} // namespace

TEST_CASE("selection finds winners, margins and the right image's winners") {
    using Kind = stereo::VolumeShape::Kind;
    const auto [count, layers, stride, kind, selection] =
        GENERATE(table<int, int, int, Kind, Selection>({{37, 1, 1, Kind::full, {0.5F, true}},
                                                        {75, 4, 1, Kind::full, {0, true}},
                                                        {75, 4, 2, Kind::full, {0, false}},
                                                        {2048, 8, 1, Kind::full, {0.125F, true}},
                                                        {53, 4, 2, Kind::narrowed, {0, true}},
                                                        {301, 4, 1, Kind::narrowed, {0.125F, true}}}));
    CAPTURE(count, stride);
    const Size size = kind == Kind::full ? Size{157, 3} : Size{160, 16};
    constexpr int minimum = -7;
    const stereo::VolumeShape shape{{.size = size}, {minimum, count}, stride, kind};
    const Shortlists lists = shape.is_narrowed() ? random_shortlists(shape) : Shortlists();
    std::vector<Cells> volume;
    Cells sums(size, count);
    for (int layer = 0; layer < layers; ++layer) {
        volume.push_back(random_cells(size, count, 255, layer));
        sums.for_each([&](int x, int y, int d, double& sum) { sum += volume.back().at(x, y, d); });
    }
    sums = narrowed(sums, shape, lists);
    std::vector<std::uint32_t> keys(size.area(), ~0U);
    sums.for_each([&, step = stride](int x, int y, int d, double sum) {
        if (sum < absent)
            offer(keys, size, x - (minimum >> (step - 1)) - d / step, y, key_of(sum, d));
    });
    const auto expected = [&, rule = selection](float Selected::*member) {
        return map_of(size, [&](int x, int y) { return select_at(rule, sums, minimum, x, y).*member; });
    };

    for (const Path path : distinct_paths()) {
        Rig rig(path);
        const Targets targets(rig, size);
        const stereo::Volume costs = rig.upload(volume, shape, lists);
        for (const stereo::Area kept :
             {stereo::Area{{0, 0}, {20, size.height}}, stereo::Area{{20, 0}, {size.width - 20, size.height}}})
            stereo::select(rig.gpu, selection, costs, kept, targets.matches());
        CHECK(share_within(rig.download(targets.disparities), expected(&Selected::disparity), 1e-3F) == 1);
        CHECK(share_within(rig.download(targets.margins), expected(&Selected::margin), 1e-5F) == 1);
        CHECK(Rig::download_keys(targets.right_keys) == keys);
    }
}

TEST_CASE("a tile's shortlist has the runs that its blocks vote for most") {
    const int count = GENERATE(13, 131);
    constexpr Size size{20, 12};
    std::vector<Cells> paths;
    Cells sums(size, count);
    Cells upright_sums(size, count);
    for (int path = 0; path < 4; ++path) {
        paths.push_back(random_cells(size, count, 255, path));
        paths.back().for_each([&](int x, int y, int run, double cost) {
            sums.at(x, y, run) += cost;
            upright_sums.at(x, y, run) += path >= 2 ? cost : 0;
        });
    }
    Shortlists expected;
    for (int top = 0; top < size.height; top += 4)
        for (int left = 0; left < size.width; left += 4)
            expected.push_back(leading_runs(votes_of_tile(sums, upright_sums, {left, top})));

    for (const Path path : distinct_paths()) {
        Rig rig(path);
        const gpu::BufferLease lists = stereo::nominate(rig.gpu, rig.upload(paths));
        Shortlists found(expected.size());
        glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
        glGetNamedBufferSubData(lists.id, 0, static_cast<GLsizeiptr>(lists.bytes), found.data());
        CHECK(found == expected);
    }
}

TEST_CASE("block matching equals plain sums over windows") {
    using Prefilter = BlockMatcher::Prefilter;
    const auto [size, range, matcher] = GENERATE(table<Size, DisparityRange, BlockMatcher>({
        {{131, 33}, {-4, 21}, {5, Prefilter::sobel, 31, 480}},
        {{131, 17}, {3, 9}, {5, Prefilter::normalised, 20, 0}},
        {{37, 17}, {0, 43}, {15, Prefilter::sobel, 63, 0}},
        {{83, 17}, {0, 5}, {51, Prefilter::sobel, 63, 0}},
        {{19, 3}, {-2030, 2048}, {5, Prefilter::sobel, 31, 0}},
    }));
    CAPTURE(matcher.window, range.count);
    const Selection selection{1.0F / 128, true};
    const Image left = noise_picture(size, 1, 1, 100, matcher.cap == 63 ? 255 : 130);
    const Image right = noise_picture(size, 1, 2, 100, matcher.cap == 63 ? 255 : 130);
    const Cells sums = block_sums(responses(matcher, left), responses(matcher, right), matcher.window, range);
    const Cells texture = block_sums(responses(matcher, left), Cells(size, 1), matcher.window, {0, 1});
    std::vector<std::uint32_t> keys(size.area(), ~0U);
    const Image expected =
        map_of(size, [&, first = range.minimum, least = matcher.texture_threshold](int x, int y) {
            const Selected selected = select_at(selection, sums, first, x, y);
            if (texture.at(x, y, 0) < least || !is_known(selected.disparity))
                return unknown;
            offer(keys, sums.size, x - first - static_cast<int>(selected.key % 2048), y, selected.key);
            return selected.disparity;
        });

    for (const Path path : distinct_paths()) {
        Rig rig(path);
        const Targets targets(rig, size);
        stereo::match_blocks(rig.gpu, matcher, selection, range, {rig.picture(left), rig.picture(right)},
                             targets.matches());
        CHECK(share_within(rig.download(targets.disparities), expected, 1e-3F) == 1);
        CHECK(Rig::download_keys(targets.right_keys) == keys);
    }
}
