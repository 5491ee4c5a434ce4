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
/// In a coarse volume, where a cell is the least of four costs.
inline constexpr float coarse_neutral_cost = 16 / optimiser_unit;

/// What the matcher's cost keeps of each pixel in a volume's rows, at the images' full width.
struct Features {
    Features(gpu::Dispatcher& gpu, const VolumeMatcher& chosen, const Pair& pair, const VolumeShape& shape);

    const VolumeMatcher& matcher;
    gpu::TextureLease left;
    gpu::TextureLease right;
};

/// A cost of 1 is stored as `unit`. A narrowed shape needs its shortlists, which must outlive the volume.
Volume compute_costs(gpu::Dispatcher& gpu, const Features& features, const VolumeShape& shape, float unit,
                     const gl::BufferRef& shortlists = {});
/// In `optimiser_unit`, for a shape from `coarse_shape`.
Volume compute_coarse_costs(gpu::Dispatcher& gpu, const Features& features, const VolumeShape& shape);
void add_cost_footprint(Footprint& footprint, const VolumeShape& shape, int image_width);

/// The volume in which the matcher searches this area. A narrowed one can reach beyond the images.
VolumeShape shape_for(const VolumeMatcher& matcher, const Area& area, DisparityRange range);
VolumeShape coarse_shape(const VolumeShape& narrowed);
gpu::BufferLease make_shortlists(gpu::Dispatcher& gpu, const Features& features, const VolumeShape& narrowed,
                                 const gl::TextureRef& guide);
/// Its last step, from the four paths through a coarse volume.
gpu::BufferLease nominate(gpu::Dispatcher& gpu, const Volume& paths);
void add_shortlist_footprint(Footprint& footprint, const VolumeShape& narrowed);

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
            const Matches& matches);

void match_blocks(gpu::Dispatcher& gpu, const BlockMatcher& matcher, const Selection& selection,
                  DisparityRange range, const Pair& pair, const Matches& matches);
std::size_t block_matching_bytes(const BlockMatcher& matcher, Size size);

} // namespace parallax::stereo
