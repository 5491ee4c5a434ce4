// The kernels of surfaces.py. shaders/learned explains the steps themselves.
#include "fields.cuh"

namespace {

constexpr int surface_count = 4;

PORTABLE float kinship(float difference) {
    const float half_square = difference * difference / 2;
    return 1 / (1 + half_square * half_square);
}

} // namespace

/// `rivals` is (batch, 3, height, width): the disparities of all surfaces but the draft.
extern "C" void compare(const Vec4* left, const Vec4* right, const float* draft, const float* classical,
                        const float* confidence, float* rivals, Slice* comparison, int batch, int height,
                        int width, void* stream) {
    for_each_item(batch * height * width, stream, [=] PORTABLE(int item) {
        const Grid grid{height, width};
        const Pixel p = grid.pixel(item);
        const Vec2 own = grid.read(draft, p);
        float surfaces[surface_count] = {-own.x, -grid.read(classical, p).x, -own.x, -own.x};
        for (int i = 0; i < 8; ++i) {
            const float other = -grid.read(draft, neighbour(p, i, 2)).x;
            surfaces[2] = fmaxf(surfaces[2], other);
            surfaces[3] = fminf(surfaces[3], other);
        }
        const float slope = (grid.read(left, p.moved(1, 0)).w - grid.read(left, p.moved(-1, 0)).w) / 2;
        for (int i = 0; i < surface_count; ++i) {
            const Vec2 landing = p.position() + Vec2{-surfaces[i], own.y};
            const Vec4 change = bilinear(grid, right, p.image, landing) + -1 * left[item];
            const Vec2 logs =
                signed_log(4 * Vec2{surfaces[i] + own.x, slope * change.w / (slope * slope + 0.3F)});
            const float first = i == 0 ? logf(1 + implied_miss(confidence[item])) : 0.5F * logs.x;
            comparison[surface_count * item + i].store({first, recolouring(change), fabsf(change.w), logs.y});
            if (i > 0)
                rivals[grid.index(p, surface_count - 1) + (i - 1) * grid.area()] = surfaces[i];
        }
    });
}

/// Each surface's kinship to the one with the most support. All arrays are (batch, 4, height, width).
extern "C" void kin_of_favourite(const float* surfaces, const float* shares, float* kin, int batch,
                                 int height, int width, void* stream) {
    for_each_item(batch * height * width, stream, [=] PORTABLE(int item) {
        const Grid grid{height, width};
        const auto at = [&](int i) { return grid.index(grid.pixel(item), surface_count) + i * grid.area(); };
        float favourite = 0, most = -1;
        for (int i = 0; i < surface_count; ++i) {
            float support = 0;
            for (int j = 0; j < surface_count; ++j)
                support += shares[at(j)] * kinship(surfaces[at(j)] - surfaces[at(i)]);
            favourite = support > most ? surfaces[at(i)] : favourite;
            most = fmaxf(most, support);
        }
        for (int i = 0; i < surface_count; ++i)
            kin[at(i)] = kinship(surfaces[at(i)] - favourite);
    });
}
