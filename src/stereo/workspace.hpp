// Stereo's scratch memory, and runs that keep within what the GPU has.
#pragma once

#include "gl/memory_watch.hpp"
#include "learned/weights.hpp"
#include "stereo/stages.hpp"

#include <optional>

namespace parallax::stereo {

inline constexpr std::string_view memory_advice =
    "lower the memory limit, the count of disparities or the images' size";

/// The options' own limit, or for an automatic one a share of the GPU's memory that is free now.
std::size_t resolve_memory_limit(const gl::Capabilities& capabilities, const StereoOptions& options);

/// It is refilled when the size or the options change, but a narrower range reuses what is held.
class Workspace {
public:
    /// If the GPU runs out of memory, tries again in smaller bands. `confidence` may be empty.
    void match(gpu::Context& context, const StereoOptions& options, const Pair& pair,
               const gl::TextureRef& disparity, const gl::TextureRef& confidence);
    /// `right_view` is needed for the consistency check.
    void refine(gpu::Context& context, const StereoOptions& options, const gl::TextureRef& source,
                const imaging::Input& left, const gl::TextureRef& right_view, const gl::TextureRef& target);

    /// The limit in force, if the GPU has refused the one that was chosen.
    std::optional<std::size_t> lowered_limit() const;

    /// Whether the last match left out the learned refinement for lack of room.
    bool skipped_network() const { return skipped_network_; }

    std::size_t bytes() const { return pool_.bytes(); }
    void release();

private:
    [[noreturn]] void give_up(const gl::OutOfMemory& error);
    /// Returns the options with the limit in force.
    StereoOptions prepare(const gpu::Context& context, const StereoOptions& options, Size size);

    gpu::Pool pool_;
    std::optional<learned::Weights> weights_;
    /// What the pool was filled for.
    std::optional<StereoOptions> options_;
    Size size_;
    int widest_count_ = 0;
    std::size_t limit_ = 0;
    bool retried_ = false;
    bool skipped_network_ = false;
};

} // namespace parallax::stereo
