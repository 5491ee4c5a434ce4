// Flow, stereo and in-between frames from frames in ordinary memory, with no OpenGL in sight.
//
// Ownership: an Engine is a shared handle to a context and a thread of its own. Streams, results and borrowed
// memory share it too, and may outlive every Engine. Views are read during the call; but see `borrow`.
// Threading: call and destroy anything here on any thread, several at once. A context that is current on the
// caller's thread is left alone. In the child of a `fork`, calls throw Error::Kind::context.
// Errors: after a lost context, every call throws Error::Kind::context. Units: as flow.hpp and stereo.hpp.
#pragma once

#include <parallax/camera.hpp>
#include <parallax/finding.hpp>
#include <parallax/flow.hpp>
#include <parallax/frame.hpp>
#include <parallax/options.hpp>
#include <parallax/stereo.hpp>

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

namespace parallax {

namespace engine {
class Core;
}

/// A result's samples, tightly packed, in memory that the GPU wrote directly. Copies share it, and it is
/// valid for as long as one is held. Once many are held, new ones are moved to ordinary memory.
struct PARALLAX_API ResultArray {
    /// Null if the result was not asked for, or went to a Destination.
    std::shared_ptr<std::byte> memory;
    Size size;
    int channels = 0;
    SampleFormat format = SampleFormat::f32;
    /// Channel after channel, and not interleaved.
    bool planar = false;

    explicit operator bool() const { return memory != nullptr; }
    std::span<std::byte> bytes() const {
        return {memory.get(), memory ? size.area() * channels * bytes_of(format) : 0};
    }
    /// A copy; empty if this is. Refuses what an Image cannot hold: planar channels, f16 and f64.
    Image image() const;
};

/// The caller's memory for a result. It is written during the call, or by the stream's `collect`.
struct Destination {
    /// Null leaves the result in a ResultArray.
    void* data = nullptr;
    /// How much there is room for.
    std::size_t bytes = 0;
    /// In bytes; 0 is tightly packed. The channels of a planar result follow each other as further rows.
    std::size_t row_stride = 0;
    std::optional<CudaStream> cuda;
};

/// What comes with every result.
struct Report {
    std::vector<Finding> findings;
    /// If it was asked for. It leaves out the transfers. A timed stream waits for each frame.
    std::optional<Timing> timing;
};

struct FlowOutputs {
    bool backward = false;
    bool confidence = false;
    /// f16 in place of f32.
    bool half = false;
    bool planar = false;
    TimingDetail timing = TimingDetail::off;
};

template <class Map>
struct FlowMaps {
    Map flow, backward, confidence;
};

/// What takes part in a flow: one of these, or neither. The rest is treated as FlowMasks says.
struct FlowMask {
    /// Lies on the first frame, and is 0 outside.
    std::optional<FrameView> picture;
    /// Each frame's own alpha is its mask.
    bool alpha = false;
};

struct FlowPair {
    FrameView first, second;
    /// A guess of the flow, in the layout `vectors`.
    std::optional<FrameView> initial;
    FlowMaps<Destination> into;
    FlowMask mask;
};

struct FlowResult : FlowMaps<ResultArray>, Report {};

struct StereoCameras {
    StereoRig rig;
    /// The pictures have been rectified with it already. Otherwise they are warped, unless their rows plainly
    /// line up better as they are.
    bool rectified = false;
    /// As io::Calibration's.
    bool rectification_derived = false;
};

struct StereoOutputs {
    /// With nothing but `pictures`, the pair is not matched.
    bool disparity = true;
    bool confidence = false;
    /// These two need cameras. Points have three channels, x, y and z, all `unknown` where z is.
    bool depth = false;
    bool points = false;
    /// Points of less confidence are unknown; 0 to 1.
    float least_point_confidence = 0.2F;
    /// The pair as it was matched: grey or RGB at full range, in u8, or u16 if the frames are deeper.
    bool pictures = false;
    /// f16 in place of f32.
    bool half = false;
    bool planar = false;
    TimingDetail timing = TimingDetail::off;
    /// Pixels of less confidence are unknown in the disparity, the depth and the points; 0 to 1.
    float least_confidence = 0;
    /// Measures how far each pair's rows are apart, and first moves the right picture's to meet the left's.
    bool align_rows = false;
};

template <class Map>
struct StereoMaps {
    Map disparity, confidence, depth, points, left, right;
};

struct StereoPair {
    FrameView left, right;
    StereoMaps<Destination> into;
    /// A picture of the left frame's size. Where it is 0, that frame shows nothing to be matched.
    std::optional<FrameView> mask;
};

struct StereoResult : StereoMaps<ResultArray>, Report {
    /// What was searched.
    DisparityRange range;
    /// Whether the rig's rectification was applied.
    bool warped = false;
    /// Of the pair as it was matched. A stream measures only its first.
    std::optional<RowAlignment> alignment;
};

/// The known points of a result that has `points` in interleaved floats, coloured from its `pictures`.
PARALLAX_API std::vector<CloudPoint> point_cloud(const StereoResult& result);

struct RefineOptions {
    Refinement stages{.speckle = SpeckleRemoval(), .fill = OcclusionFill(), .median = WeightedMedian()};
    /// Speckle removal leaves little of a sparse map, so it is skipped there unless it is tuned or the only
    /// stage, or this is set.
    bool speckle_if_sparse = false;
    /// The count that the bilateral filter's shares are of; by default the map's span.
    std::optional<int> disparities;
    TimingDetail timing = TimingDetail::off;
};

/// By default the picture has the layout, format and value range of its two frames, with YUV as RGB and any
/// alpha opaque. Where the two differ, it is RGB, of the wider format, and at full range.
struct InterpolationOutputs {
    /// Another format than the frames' is at full range.
    std::optional<SampleFormat> format;
    bool full_range = false;
    bool planar = false;
    TimingDetail timing = TimingDetail::off;
    /// For an encoder: the picture is then one row of samples, which holds the planes of Y, U and V in turn.
    /// Its matrix, range, bits and subsampling count. Frames of the same format come back unchanged.
    std::optional<YuvFormat> yuv;
    /// Alpha moves with the colours, and the picture has it if either frame does.
    bool alpha = false;
};

struct InterpolationPair {
    FrameView first, second;
    /// From 0 (the first) to 1.
    double time = 0.5;
    Destination into;
};

struct InterpolationResult : Report {
    ResultArray picture;
    /// The picture's black and white.
    ValueRange range;
};

struct WarpPair {
    /// The flow is in the layout `vectors`, and of the picture's size.
    FrameView picture, flow;
    Destination into;
};

struct WarpOutputs {
    bool planar = false;
};

struct WarpResult : Report {
    /// In the layout, format and value range that the picture had, with its alpha, and with YUV as RGB.
    ResultArray picture;
};

struct EngineOptions {
    /// As `list_headless_devices` numbers them; by default the first.
    std::optional<int> device;
    /// In place of `device`: the GPU that CUDA knows by this number.
    std::optional<int> cuda_device;
    /// As DeviceOptions'.
    bool core_only = false;
    /// How many frames a stream may have unfinished before `submit` waits; 1 to 64.
    int frames_in_flight = 3;
    /// Called about twenty times a second by a thread that waits for a result. It may throw to end the wait.
    std::function<void()> while_waiting;
};

/// No call depends on earlier ones, unless the GPU is short of memory. Calls with the same size and options
/// reuse shaders and memory. The forms that take several pairs overlap their transfers, and hand CUDA memory
/// over for several at once.
class PARALLAX_API Engine {
public:
    /// Throws an Error that says what to install if no device offers OpenGL 4.5.
    explicit Engine(const EngineOptions& options = {});
    /// A move copies too, so no Engine is ever empty.
    Engine(const Engine& other) = default;
    Engine& operator=(const Engine& other) = default;

    const DeviceInfo& info() const;

    /// Waits until no engine has work. A driver that is at work when the process exits may crash, so call it
    /// first if a thread that is still alive may have left some.
    static void finish_all();

    /// Mapped memory for a producer to fill: a view that lies within it is not copied on the host. Having
    /// submitted it to a stream, drop it and borrow again, since the GPU reads it later.
    std::shared_ptr<std::byte> borrow(std::size_t bytes) const;

    FlowResult flow(const FlowPair& pair, const FlowOptions& options = FlowOptions(),
                    const FlowOutputs& outputs = {}) const;
    std::vector<FlowResult> flow_batch(std::span<const FlowPair> pairs,
                                       const FlowOptions& options = FlowOptions(),
                                       const FlowOutputs& outputs = {}) const;

    /// The default options find the range, and follow the GPU's free memory.
    StereoResult stereo(const StereoPair& pair,
                        const StereoOptions& options = make_options<StereoOptions>({}),
                        const StereoOutputs& outputs = {},
                        const std::optional<StereoCameras>& cameras = {}) const;
    std::vector<StereoResult> stereo_batch(std::span<const StereoPair> pairs,
                                           const StereoOptions& options = make_options<StereoOptions>({}),
                                           const StereoOutputs& outputs = {},
                                           const std::optional<StereoCameras>& cameras = {}) const;

    /// Cleans up a float map from anywhere. Only the consistency check takes the right image's map.
    StereoResult refine(const Image& disparity, const FrameView& left, const RefineOptions& options = {},
                        const Image& right_disparity = {}) const;

    /// Across a cut, the nearer frame is repeated.
    InterpolationResult interpolate(const InterpolationPair& pair, const FlowOptions& options = FlowOptions(),
                                    const InterpolationOutputs& outputs = {}) const;
    std::vector<InterpolationResult> interpolate_batch(std::span<const InterpolationPair> pairs,
                                                       const FlowOptions& options = FlowOptions(),
                                                       const InterpolationOutputs& outputs = {}) const;

    /// Pixel p of the result is the picture's at p + flow(p), by cubic interpolation, so the flow from A to B
    /// lays B on A. Where that is unknown or beyond the frame, every channel is 0.
    WarpResult warp(const WarpPair& pair, const WarpOutputs& outputs = {}) const;
    std::vector<WarpResult> warp_batch(std::span<const WarpPair> pairs,
                                       const WarpOutputs& outputs = {}) const;

private:
    friend class engine::Core;
    std::shared_ptr<engine::Core> core_;
};

} // namespace parallax
