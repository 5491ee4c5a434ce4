// How the network's kernels see their arrays.
#pragma once

#include "portable.cuh"

/// Four channels of a convolution's input or output, whose channels come last in memory.
struct alignas(4 * sizeof(Sample)) Slice {
    Sample x, y, z, w;

    PORTABLE Vec4 load() const { return {x, y, z, w}; }
    PORTABLE void store(Vec4 value) { *this = {value.x, value.y, value.z, value.w}; }
};

struct Pixel {
    int image, x, y;

    PORTABLE Pixel moved(int right, int down) const { return {image, x + right, y + down}; }
    PORTABLE Vec2 position() const { return {static_cast<float>(x), static_cast<float>(y)}; }
};

/// A batch of images of one size. Flows are planar: (batch, 2, height, width).
struct Grid {
    int height, width;

    PORTABLE int area() const { return height * width; }
    PORTABLE Pixel pixel(int item) const { return {item / area(), item % width, item % area() / width}; }
    PORTABLE bool contains(Pixel p) const { return p.x >= 0 && p.y >= 0 && p.x < width && p.y < height; }

    /// In the first of an image's planes, clamped to the edge.
    PORTABLE int index(Pixel p, int planes = 1) const {
        const int x = p.x < 0 ? 0 : p.x < width ? p.x : width - 1;
        const int y = p.y < 0 ? 0 : p.y < height ? p.y : height - 1;
        return p.image * planes * area() + y * width + x;
    }

    PORTABLE Vec2 read(const float* flow, Pixel p) const {
        return {flow[index(p, 2)], flow[index(p, 2) + area()]};
    }
    PORTABLE Vec4 read(const Vec4* pictures, Pixel p) const { return pictures[index(p)]; }
    PORTABLE void write(float* flow, Pixel p, Vec2 value) const {
        flow[index(p, 2)] = value.x;
        flow[index(p, 2) + area()] = value.y;
    }

    PORTABLE float leaves_frame(Vec2 landing) const {
        return landing.x < -0.5F || landing.y < -0.5F || landing.x > width - 0.5F ||
               landing.y > height - 0.5F;
    }
};

/// The four pixels around a position.
struct Cell {
    Pixel corner;
    float s, t;

    PORTABLE Cell(int image, Vec2 position)
        : corner{image, static_cast<int>(floorf(position.x)), static_cast<int>(floorf(position.y))},
          s(position.x - floorf(position.x)), t(position.y - floorf(position.y)) {}

    template <class Function>
    PORTABLE auto interpolate(Function at) const {
        return (1 - t) * ((1 - s) * at(corner) + s * at(corner.moved(1, 0))) +
               t * ((1 - s) * at(corner.moved(0, 1)) + s * at(corner.moved(1, 1)));
    }
};

template <class Value>
PORTABLE auto bilinear(Grid grid, const Value* field, int image, Vec2 position) {
    return Cell(image, position).interpolate([&](Pixel p) { return grid.read(field, p); });
}

/// Four beside a pixel, and four diagonally at twice the distance.
PORTABLE inline Pixel neighbour(Pixel p, int index, int spacing) {
    const int sign = spacing * (index % 2 * 2 - 1);
    if (index < 4)
        return index < 2 ? p.moved(sign, 0) : p.moved(0, sign);
    return p.moved(2 * sign, index < 6 ? -2 * spacing : 2 * spacing);
}

/// The flows that a pixel chooses from: its own, two rivals, and those of eight neighbours.
struct Candidates {
    static constexpr int count = 11;
    const float *flow, *first_rival, *second_rival;

    PORTABLE Vec2 at(Grid grid, Pixel p, int index, int spacing) const {
        if (index < 3)
            return grid.read(index == 0 ? flow : index == 1 ? first_rival : second_rival, p);
        return grid.read(flow, neighbour(p, index - 3, spacing));
    }
};

PORTABLE inline Vec2 signed_log(Vec2 values) {
    return {copysignf(logf(1 + fabsf(values.x)), values.x), copysignf(logf(1 + fabsf(values.y)), values.y)};
}

/// Of the difference between two pixels of prepared pictures.
PORTABLE inline float recolouring(Vec4 change) {
    return logf(1 + 8 * sqrtf(change.x * change.x + change.y * change.y + change.z * change.z));
}

/// Stands in for the forward-backward error, where a matcher gives a confidence instead.
PORTABLE inline float implied_miss(float confidence) {
    return 0.1F / (confidence + 0.01F);
}
