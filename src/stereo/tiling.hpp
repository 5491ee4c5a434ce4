// Cutting a volume that is too large into overlapping bands, or into tiles if even a band is too large.
#pragma once

#include "stereo/volume.hpp"

#include <algorithm>
#include <optional>

namespace parallax::stereo {

/// Equal, overlapping pieces of one axis.
struct Split {
    Split(int total_length, int pieces, int overlap);

    int length;
    int margin;
    /// What a piece decides, and what it covers with its margins.
    int kept;
    int extent;

    int count() const { return ceil_div(length, kept); }
    int first_kept(int piece) const { return piece * kept; }
    /// The last piece may keep less.
    int kept_in(int piece) const { return std::min(kept, length - first_kept(piece)); }
    int first_covered(int piece) const { return std::clamp(first_kept(piece) - margin, 0, length - extent); }
};

struct Tile {
    Area covered;
    Area kept;
};

/// All tiles have one size, so that they reuse each other's scratch.
struct Tiling {
    Split across;
    Split down;

    int count() const { return across.count() * down.count(); }
    Tile tile(int index) const;
};

/// The tiling of a pair of this size that does the least work within the limits. `held_bytes` of the memory
/// limit are already spoken for.
std::optional<Tiling> find_tiling(const gl::Capabilities& capabilities, const VolumeMatcher& matcher,
                                  DisparityRange range, Size image, std::size_t memory_limit,
                                  std::size_t held_bytes);
/// The same, but it throws if there is none.
Tiling plan_tiling(const gl::Capabilities& capabilities, const VolumeMatcher& matcher, DisparityRange range,
                   Size image, std::size_t memory_limit, std::size_t held_bytes);

} // namespace parallax::stereo
