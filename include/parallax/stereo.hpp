// Disparity from a rectified stereo pair.
//
// Ownership: a StereoPipeline owns its scratch memory and is move-only; textures are only borrowed for a
// call. Threading and host state: as its Device. Units: pixel x of the left image is at x - disparity in the
// right, in pixels; `unknown` marks holes. Row order: results have the inputs' row order.
#pragma once

#include <parallax/device.hpp>
#include <parallax/preset.hpp>
#include <parallax/stereo_stages.hpp>

#include <cstddef>
#include <memory>
#include <variant>

namespace parallax {

/// The disparities from `minimum` to `minimum + count - 1`.
struct DisparityRange {
    /// -16384 to 16384.
    int minimum = 0;
    /// 1 to 2048.
    int count = 128;
    friend bool operator==(DisparityRange, DisparityRange) = default;
};

/// Tuned combinations of stages: semi-global matching, block matching, belief propagation, and the four
/// aggregations on their own (asw is adaptive support weights).
enum class StereoMethod { sgm, bm, bp, box, guided, bilateral, asw };

/// Start from a preset or a method, then change what you need. Later releases may retune both.
struct PARALLAX_API StereoOptions {
    explicit StereoOptions(Preset preset = Preset::balanced);
    /// `sgm` is the balanced preset.
    explicit StereoOptions(StereoMethod method);

    /// For `memory_limit`.
    static constexpr std::size_t automatic = 0;

    DisparityRange range;
    std::variant<VolumeMatcher, BlockMatcher> matcher;
    Selection selection;
    Refinement refinement;
    /// The most scratch memory to hold, in bytes, or `automatic`. A larger volume is worked in overlapping
    /// bands.
    std::size_t memory_limit = std::size_t{4} << 30;
    /// The engine surveys the pair and replaces `range`. A StereoPipeline never waits, so it refuses this.
    bool automatic_range = false;
    /// With `automatic_range`: `range.minimum` stays, and only the count is found.
    bool keep_minimum = false;
    /// A small embedded network then refines a run's disparity, and rates the confidence. It is left out if
    /// the memory limit has no room for it.
    bool learned = false;

    /// Throws an Error that has the key of the first option out of range.
    void validate() const;
    friend bool operator==(const StereoOptions&, const StereoOptions&) = default;
};

/// The textures that a run writes, each GL_R32F and of the images' size.
struct StereoTargets {
    TextureView disparity;
    /// Optional: 0 (unknown, filled or featureless) to 1 (trusted).
    TextureView confidence = {};
};

/// What a run on host images returns beside the disparity.
struct StereoRequest {
    bool confidence = false;
};

/// Float images; those not asked for are empty.
struct StereoImages {
    Image disparity;
    Image confidence;
};

/// What a coarse match over nearly the whole width says of a pair. Shares are of the points that it matched.
struct RangeSurvey {
    /// Holds the scene, with a margin. It starts at 0 unless the scene has negative disparities.
    DisparityRange range;
    /// The share of all points that were matched. Near 0, the pair is featureless, unrelated or not
    /// rectified, and the rest is a guess.
    float matched = 0;
    /// Clearly below 0. Near 1, left and right are probably swapped.
    float negative = 0;
    /// Clearly outside the range of the pipeline's options.
    float out_of_range = 0;
};

class PARALLAX_API StereoPipeline {
public:
    explicit StereoPipeline(Device& device, const StereoOptions& options = StereoOptions());
    StereoPipeline(StereoPipeline&& other) noexcept;
    StereoPipeline& operator=(StereoPipeline&& other) noexcept;
    ~StereoPipeline();

    const StereoOptions& options() const;
    void set_options(const StereoOptions& options);

    /// Queues the work and returns without waiting; the targets are then ready for any GL use. The images are
    /// grey or colour, normalised or float (white is 1), and of one size. Only the first run at a size
    /// allocates and compiles.
    void run(TextureView left, TextureView right, const StereoTargets& targets);
    /// Uploads, runs, waits and downloads.
    StereoImages run(const Image& left, const Image& right, const StereoRequest& request = {});

    /// Applies the options' refinement alone to a GL_R32F map of the left image from anywhere, without
    /// waiting. The consistency check needs the right image's map, in which pixel x is at x + disparity.
    /// The options' range should span the map: it bounds the plane fit and scales the bilateral filter.
    void refine(TextureView disparity, TextureView left, TextureView target,
                TextureView right_disparity = {});
    /// Uploads, refines, waits and downloads.
    Image refine(const Image& disparity, const Image& left, const Image* right_disparity = nullptr);

    /// Finds the pair's disparities. Waits for the GPU, and leaves the options as they are. Its scratch is
    /// freed on return, and is within the memory limit or 12 MiB, whichever is more.
    RangeSurvey survey(TextureView left, TextureView right);
    RangeSurvey survey(const Image& left, const Image& right);

    /// The scratch memory held on the GPU, without the caller's textures.
    std::size_t gpu_memory_bytes() const;

private:
    struct State;
    State& state() const;
    std::unique_ptr<State> state_;
};

} // namespace parallax
