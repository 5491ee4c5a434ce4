// The kernels of correlation.py, with their gradients. shaders/learned explains the steps themselves.
#include "fields.cuh"

namespace {

constexpr int slices = 8;
constexpr int radius = 3, side = 2 * radius + 1;
constexpr int window_slices = (side * side + 3) / 4, observation_slices = Candidates::count + window_slices;
constexpr float distance_penalty = 1e-3F;

/// Descriptors are (batch, slices, height, width), so that neighbouring items read neighbouring memory.
struct Matcher {
    Grid grid;
    const Vec4* target;
    Vec4 own[slices];

    PORTABLE Matcher(Grid size, const Vec4* source, const Vec4* other, Pixel p) : grid(size), target(other) {
        for (int i = 0; i < slices; ++i)
            own[i] = source[grid.index(p, slices) + i * grid.area()];
    }

    /// The correlation with a pixel of the other frame, which is zero outside it.
    PORTABLE float operator()(Pixel p) const {
        float sum = 0;
        for (int i = 0; i < slices; ++i)
            sum += dot(own[i], target[grid.index(p, slices) + i * grid.area()]);
        return grid.contains(p) * sum;
    }
};

} // namespace

/// An item takes one row of a pixel's window. `bests` is (rows, batch, 3, height, width): the flow and its
/// score.
extern "C" void search_rows(const Vec4* source, const Vec4* target, const float* flow, float* bests,
                            int batch, int height, int width, int reach_x, int reach_y, void* stream) {
    for_each_item((2 * reach_y + 1) * batch * height * width, stream, [=] PORTABLE(int item) {
        const Grid grid{height, width};
        const Pixel slot = grid.pixel(item), p{slot.image % batch, slot.x, slot.y};
        const int down = slot.image / batch - reach_y;
        const Matcher correlation(grid, source, target, p);
        const Pixel centre = Cell(p.image, grid.read(flow, p) + Vec2{0.5F, 0.5F}).corner;
        int best = 0;
        float top = -1e9F;
        for (int right = -reach_x; right <= reach_x; ++right) {
            const float score = correlation(p.moved(centre.x + right, centre.y + down)) -
                                distance_penalty * sqrtf(right * right + down * down);
            best = score > top ? right : best;
            top = fmaxf(top, score);
        }
        float* result = bests + grid.index(slot, 3);
        result[0] = centre.x + best;
        result[grid.area()] = centre.y + down;
        result[2 * grid.area()] = top;
    });
}

/// An item takes one candidate or one row of the window. `observation` must start at zero.
extern "C" void observe(const Vec4* source, const Vec4* target, const float* flow, const float* first_rival,
                        const float* second_rival, Slice* observation, int batch, int height, int width,
                        void* stream) {
    constexpr int tasks = Candidates::count + side;
    for_each_item(tasks * batch * height * width, stream, [=] PORTABLE(int item) {
        const Grid grid{height, width};
        Pixel p = grid.pixel(item);
        const int task = p.image % tasks;
        p.image /= tasks;
        const Matcher correlation(grid, source, target, p);
        const Vec2 own = grid.read(flow, p);
        Slice* result = observation + grid.index(p) * observation_slices;

        if (task < Candidates::count) {
            const Vec2 other = Candidates{flow, first_rival, second_rival}.at(grid, p, task, 1);
            const Vec2 offset = task == 0 ? 0.3F * signed_log(own) : 0.5F * signed_log(4 * (other - own));
            const Vec2 landing = p.position() + other;
            result[task].store({offset.x, offset.y, 2 * Cell(p.image, landing).interpolate(correlation),
                                grid.leaves_frame(landing)});
            return;
        }
        const int row = task - Candidates::count;
        const Cell cell(p.image, p.position() + own);
        float columns[side + 1];
        for (int i = 0; i <= side; ++i) {
            const Pixel upper = cell.corner.moved(i - radius, row - radius);
            columns[i] = (1 - cell.t) * correlation(upper) + cell.t * correlation(upper.moved(0, 1));
        }
        Sample* window = reinterpret_cast<Sample*>(result + Candidates::count);
        for (int i = 0; i < side; ++i)
            window[row * side + i] = 2 * ((1 - cell.s) * columns[i] + cell.s * columns[i + 1]);
    });
}

/// Only the window teaches the descriptors. `target_gradient` must start at zero.
extern "C" void observe_backward(const Vec4* source, const Vec4* target, const float* flow,
                                 const Slice* gradient, Vec4* source_gradient, Vec4* target_gradient,
                                 int batch, int height, int width, void* stream) {
    for_each_item(batch * slices * height * width, stream, [=] PORTABLE(int item) {
        const Grid grid{height, width};
        const Pixel slot = grid.pixel(item), p{slot.image / slices, slot.x, slot.y};
        float window[4 * window_slices];
        for (int i = 0; i < window_slices; ++i)
            unpack(gradient[grid.index(p) * observation_slices + Candidates::count + i].load(),
                   window + 4 * i);
        const auto pull = [&](int x, int y) {
            return x >= 0 && y >= 0 && x < side && y < side ? 2 * window[y * side + x] : 0;
        };

        const Cell cell(slot.image, p.position() + grid.read(flow, p));
        const Vec4 own = source[item];
        Vec4 sum{};
#pragma unroll
        for (int tap = 0; tap < (side + 1) * (side + 1); ++tap) {
            const int x = tap % (side + 1), y = tap / (side + 1);
            const Pixel other = cell.corner.moved(x - radius, y - radius);
            const float weight = (1 - cell.t) * ((1 - cell.s) * pull(x, y) + cell.s * pull(x - 1, y)) +
                                 cell.t * ((1 - cell.s) * pull(x, y - 1) + cell.s * pull(x - 1, y - 1));
            sum = sum + grid.contains(other) * weight * grid.read(target, other);
            if (grid.contains(other))
                accumulate(target_gradient[grid.index(other)], weight * own);
        }
        source_gradient[item] = sum;
    });
}
