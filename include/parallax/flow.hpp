// Dense optical flow.
//
// Ownership: a FlowPipeline owns its scratch memory and is move-only; textures are only borrowed for a call.
// Threading and host state: as its Device.
// Units: pixel p of the first image is at p + flow(p) in the second, in pixels along the textures' own axes.
// Row order: results have the inputs' row order, so v points up in a bottom-up rendering and down in a file.
#pragma once

#include <parallax/device.hpp>
#include <parallax/preset.hpp>

#include <cstddef>
#include <memory>

namespace parallax {

/// Start from a preset, then change what you need. Later releases may add members and retune the presets.
struct PARALLAX_API FlowOptions {
    explicit FlowOptions(Preset preset = Preset::balanced);

    /// The last level estimated; level n has 1/2^n of the resolution. The result is always full size. 0 to 8.
    int finest_level;
    /// The first level estimated, from `finest_level` to 12; -1 derives it from the size and `max_motion`.
    int coarsest_level;
    /// The largest motion to look for, in pixels; 0 means as large as the image allows.
    float max_motion;

    /// The side of a patch: 4, 8, 12 or 16.
    int patch_size;
    /// The distance between patches, from 2 to `patch_size`.
    int patch_stride;
    /// Gauss-Newton steps for each patch and level, 0 to 64.
    int search_iterations;
    /// Rounds in which patches try their neighbours' motion, at each level; 0 to 8.
    int propagation_rounds;

    /// Variational refinements at each level, 0 to 16.
    int refinement_iterations;
    /// The refinement's terms, each 0 to 1000: constant intensity, constant gradient, smooth flow.
    float intensity_weight;
    float gradient_weight;
    float smoothness_weight;

    /// Throws an Error that names the first member out of range.
    void validate() const;
    friend bool operator==(const FlowOptions&, const FlowOptions&) = default;
};

/// The textures that a run writes, each of the images' size.
struct FlowTargets {
    /// GL_RG32F, from the first image to the second.
    TextureView flow;
    /// Optional GL_RG32F, from the second image to the first.
    TextureView backward = {};
    /// Optional GL_R32F for `flow`: 0 (occluded, out of frame or featureless) to 1 (trusted).
    TextureView confidence = {};
};

/// What a run on host images returns beside the flow.
struct FlowRequest {
    bool backward = false;
    bool confidence = false;
    /// Optional two-channel float guess of the images' size; borrowed for the call.
    const Image* initial = nullptr;
};

/// Float images; those not asked for are empty.
struct FlowImages {
    Image flow;
    Image backward;
    Image confidence;
};

class PARALLAX_API FlowPipeline {
public:
    explicit FlowPipeline(Device& device, const FlowOptions& options = FlowOptions());
    FlowPipeline(FlowPipeline&& other) noexcept;
    FlowPipeline& operator=(FlowPipeline&& other) noexcept;
    ~FlowPipeline();

    const FlowOptions& options() const;
    void set_options(const FlowOptions& options);

    /// Queues the work and returns without waiting; the targets are then ready for any GL use. The images are
    /// grey or colour, normalised or float (white is 1), and of one size. `initial` is an optional GL_RG32F
    /// guess, which may be `targets.flow`. Only the first run at a size allocates and compiles.
    void run(TextureView first, TextureView second, const FlowTargets& targets, TextureView initial = {});

    /// Uploads, runs, waits and downloads.
    FlowImages run(const Image& first, const Image& second, const FlowRequest& request = {});

    /// The scratch memory held on the GPU, without the caller's textures.
    std::size_t gpu_memory_bytes() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace parallax
