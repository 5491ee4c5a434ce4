// Cost volumes: their layout (shaders/stereo/volume.glsl is the other half), and what they take of the GPU.
#pragma once

#include "core/arithmetic.hpp"
#include "gpu/dispatcher.hpp"

#include <parallax/stereo.hpp>

#include <algorithm>
#include <array>
#include <bit>

namespace parallax::stereo {

/// A rectangle of the points that a matcher decides: pixels, or blocks of them if it has a stride.
struct Area {
    glm::ivec2 origin{0, 0};
    Size size;
};

/// What a cost of 1 is stored as. Semi-global matching needs room in the byte for a jump penalty of 5 as
/// well.
inline constexpr float full_unit = 255;
inline constexpr float optimiser_unit = 42;

inline constexpr int max_count = 2048;

struct VolumeShape : Area {
    DisparityRange range;

    /// The cells of one point, padded so that points start on 16 bytes.
    int depth() const { return ceil_div(range.count, 16) * 16; }
    std::size_t cells() const { return size.area() * depth(); }

    /// For volume.glsl.
    std::array<gpu::Uniform, 5> uniforms() const {
        return {{{"origin", origin},
                 {"size", size},
                 {"depth", depth()},
                 {"minimum", range.minimum},
                 {"count", range.count}}};
    }
};

/// A byte for each disparity and point. A cell's cost is the sum of its layers.
struct Volume : VolumeShape {
    Volume(gpu::Dispatcher& gpu, const VolumeShape& shape, int layer_count = 1)
        : VolumeShape(shape), layers(layer_count), bytes(gpu.buffer(shape.cells() * layer_count)) {}

    int layers;
    gpu::BufferLease bytes;
};

/// The scratch that stages hold for one volume.
struct Footprint {
    std::size_t total = 0;
    std::size_t largest_buffer = 0;

    void add_buffers(std::size_t bytes, int count = 1) {
        total += bytes * count;
        largest_buffer = std::max(largest_buffer, bytes);
    }
};

/// How the optimisers share out a point's cells: see lanes.glsl.
struct Lanes {
    int count;
    /// Of four cells, in each lane.
    int words;

    /// Lanes have as few words as lets `preferred_count` of them cover the depth, but never more than four.
    static Lanes covering(int depth, int preferred_count) {
        const int all_words = static_cast<int>(std::bit_ceil(static_cast<unsigned>(depth / 4)));
        const int words = std::clamp(all_words / preferred_count, 1, 4);
        return {all_words / words, words};
    }
};

/// Shuffles make wide teams cheap; through shared memory, every lane reads every other.
inline Lanes lanes_for(const gl::Capabilities& capabilities, int depth) {
    return Lanes::covering(depth, capabilities.subgroup_size > 0 ? capabilities.subgroup_size : 4);
}

} // namespace parallax::stereo
