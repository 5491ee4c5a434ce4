// The stages of a matcher, each a few passes. Guides, maps and areas are all in the matcher's points.
#pragma once

#include "imaging/input.hpp"
#include "stereo/volume.hpp"

namespace parallax::stereo {

/// An RGBA8 copy of a picture, with a texel for each block of `factor` x `factor` pixels.
gpu::TextureLease make_guide(gpu::Dispatcher& gpu, const imaging::Input& picture, int factor);

struct Pair {
    imaging::Input left;
    imaging::Input right;
};

/// Only adaptive support weights need the right one.
struct Guides {
    gl::TextureRef left;
    gl::TextureRef right;
};

/// What a match outside the right image costs: a little less than a false match does.
inline constexpr float neutral_cost = 0.42F;

/// A cost of 1 is stored as `unit`.
Volume compute_costs(gpu::Dispatcher& gpu, const VolumeMatcher& matcher, const Pair& pair,
                     const VolumeShape& shape, float unit);
void add_cost_footprint(Footprint& footprint, const VolumeShape& shape, int image_width, int stride);

/// Results are multiplied by `gain`. Windows repeat the volume's edge.
Volume aggregate(gpu::Dispatcher& gpu, const Aggregation& aggregation, Volume costs, const Guides& guides,
                 float gain);
void add_footprint(Footprint& footprint, const Aggregation& aggregation, const VolumeShape& shape);
/// How far from a point the costs can change its result.
int reach_of(const Aggregation& aggregation);

/// Takes costs in `optimiser_unit`, and returns a layer for each path.
Volume optimise(gpu::Dispatcher& gpu, const SemiGlobalMatching& options, const Volume& costs,
                const gl::TextureRef& guide);
void add_footprint(Footprint& footprint, const SemiGlobalMatching& options, const VolumeShape& shape);

/// Takes costs in `full_unit`, and returns beliefs in `optimiser_unit`.
Volume optimise(gpu::Dispatcher& gpu, const BeliefPropagation& options, const Volume& costs,
                const gl::TextureRef& guide);
void add_footprint(Footprint& footprint, const BeliefPropagation& options, const VolumeShape& shape);
float largest_message_scale(const BeliefPropagation& options);

/// What a matcher writes. Only `disparities` is required.
struct Matches {
    /// GL_R32F.
    gl::TextureRef disparities;
    /// GL_R32F: the best disparity's margin over the second best, 0 to 1.
    gl::TextureRef margins;
    /// GL_R32UI, cleared by `clear_keys`: the right image's winners, as in disparity.glsl.
    gl::TextureRef right_keys;
};

void clear_keys(gpu::Dispatcher& gpu, const gl::TextureRef& right_keys);

/// Decides the points of `kept`, which lies within the volume.
void select(gpu::Dispatcher& gpu, const Selection& selection, const Volume& costs, const Area& kept,
            int stride, const Matches& matches);

void match_blocks(gpu::Dispatcher& gpu, const BlockMatcher& matcher, const Selection& selection,
                  DisparityRange range, const Pair& pair, const Matches& matches);
std::size_t block_matching_bytes(const BlockMatcher& matcher, Size size);

} // namespace parallax::stereo
