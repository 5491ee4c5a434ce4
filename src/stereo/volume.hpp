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

// A narrowed search: see shortlist.glsl and coarse_cost.comp.
inline constexpr int run_length = 4;
inline constexpr int listed_runs = 8;
inline constexpr int tile_pixels = 16;
inline constexpr int block_pixels = 4;

struct VolumeShape : Area {
    enum class Kind {
        /// A cell for each disparity.
        full,
        /// A cell for each disparity on the shortlist of the point's tile. Its size is whole tiles.
        narrowed,
        /// A point for each block of a narrowed volume, and a cell for each run. Only its size and its
        /// range's count are in those units.
        coarse,
    };

    DisparityRange range;
    /// The matcher's.
    int stride = 1;
    Kind kind = Kind::full;

    bool is_narrowed() const { return kind == Kind::narrowed; }
    /// Along a point's side.
    int point_pixels() const { return kind == Kind::coarse ? block_pixels : stride; }
    /// The cells of one point, padded so that points start on 16 bytes.
    int depth() const { return is_narrowed() ? listed_runs * run_length : ceil_div(range.count, 16) * 16; }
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
    /// Of a narrowed volume.
    gl::BufferRef shortlists;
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
