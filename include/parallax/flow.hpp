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

/// Start from a preset, then change what you need. Later releases may retune the presets.
struct PARALLAX_API FlowOptions {
    explicit FlowOptions(Preset preset = Preset::balanced);

    static constexpr int automatic = -1;
    static constexpr int never = -1;

    /// The last level estimated, 0 to 8; level n has 1/2^n of the resolution. The result is always full size.
    int finest_level = 0;
    /// The first level estimated, from `finest_level` to 12. `automatic` derives it from the size and
    /// `max_motion`, and then also lowers `finest_level` for images too small to have it.
    int coarsest_level = automatic;
    /// Down to this level both directions are matched, and patches that fail the forward-backward check are
    /// filled from their surroundings. 0 to 12, or `never`.
    int finest_checked_level = 0;
    /// The largest motion to look for, in pixels; 0 or `automatic` means as large as the image allows.
    float max_motion = 0;

    /// The side of a patch, 4 to 16. The finest level halves it, though not below 4 or the stride.
    int patch_size = 8;
    /// The distance between patches, from 2 to `patch_size`.
    int patch_stride = 4;
    /// Gauss-Newton steps for each patch and level, 0 to 64.
    int search_iterations = 4;
    /// Rounds in which patches try their neighbours' motion, 0 to 4. The finest level has at most one.
    int propagation_rounds = 2;
    /// Random motions that each patch tries in each search and round above the finest level, 0 to 32.
    int random_trials = 1;
    /// How often a checked level repeats propagation, check and fill; 1 to 8. Each fill also fits for longer.
    int fill_rounds = 1;
    /// The surrounding patches that a failed one is filled from, 8 to 256. From 128 on, it also looks harder
    /// for other objects between them.
    int fill_samples = 64;

    /// Rounds of variational refinement at the finest level, 0 to 64.
    int refinement_iterations = 3;
    /// The refinement's terms, each 0 to 1000: constant intensity, constant gradient, smooth flow.
    float intensity_weight = 10;
    float gradient_weight = 10;
    float smoothness_weight = 47;

    /// A small embedded network then refines the flow, and rates the confidence. Unlike the rest, it sees
    /// colour.
    bool learned = false;
    /// Last of all, refines the flow to a hundredth of a pixel. It takes the motion to be smooth.
    bool precise = false;

    /// Throws an Error that has the key of the first option out of range.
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

/// Optional pictures of the images' size, each 0 where its image is to be left out. Such pixels do not pull
/// on the flow, and their own is `unknown`, with a confidence of 0. The learned refinement is skipped.
struct FlowMasks {
    TextureView first;
    /// Without it, the backward flow is known where it leads into the first mask.
    TextureView second = {};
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
    /// guess, which may be one of the targets. Only the first run with a size and a set of optional textures
    /// allocates and compiles.
    void run(TextureView first, TextureView second, const FlowTargets& targets, TextureView initial = {});
    void run(TextureView first, TextureView second, const FlowTargets& targets, TextureView initial,
             const FlowMasks& masks);

    /// For video: the flow from the frame pushed before to this one, building each frame's pyramid once. Pass
    /// the last flow as `initial` to seed the next. Returns false, and writes nothing, for the first frame
    /// after construction, `restart`, `run`, or a change of size or options.
    bool push(TextureView frame, const FlowTargets& targets, TextureView initial = {});
    /// Forgets the frame last pushed, as after a scene cut.
    void restart();

    /// Uploads, runs, waits and downloads, through textures made for the call.
    FlowImages run(const Image& first, const Image& second, const FlowRequest& request = {});

    /// The scratch memory held on the GPU, without the caller's textures.
    std::size_t gpu_memory_bytes() const;

private:
    struct State;
    State& state() const;
    std::unique_ptr<State> state_;
};

} // namespace parallax
