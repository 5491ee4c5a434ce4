// Clips through the engine: submit frames, and collect the results in the same order.
//
// `submit` waits if EngineOptions::frames_in_flight are unfinished, and returns once the frame has been
// copied; memory from Engine::borrow is read later instead. `collect` waits for the oldest result. If that
// one failed, as for a bad view or a change of size, `collect` throws its Error in its place, and the stream
// goes on. Results have the same bits as the Engine's single calls give.
//
// Ownership: each stream owns its scratch memory and is move-only; destroying it abandons its results.
// Threading: any thread; one may submit while another collects.
#pragma once

#include <parallax/engine.hpp>

namespace parallax {

/// How a FlowStream pairs its frames. At most one of the first three may differ from its default.
struct FlowPairing {
    static constexpr int max_step = 1000;

    /// Each flow starts from the one before, except after a cut.
    bool warm_start = false;
    /// Each frame gives the flow from the one so many before it. That many are held on the GPU.
    int step = 1;
    /// Each frame gives the flow from the first, with the motion followed through those between. There is no
    /// backward flow.
    bool from_first = false;
    /// For every pair. Its picture is read by the stream's constructor.
    FlowMask mask;
};

/// By default each frame but the first gives the flow from the one before. A cut between them is a finding,
/// unless there is a mask.
class PARALLAX_API FlowStream {
public:
    /// With `warm_start`, each flow starts from the one before, except after a cut.
    explicit FlowStream(const Engine& engine, const FlowOptions& options = FlowOptions(),
                        const FlowOutputs& outputs = {}, bool warm_start = false);
    FlowStream(const Engine& engine, const FlowOptions& options, const FlowOutputs& outputs,
               const FlowPairing& pairing);
    FlowStream(FlowStream&& other) noexcept;
    FlowStream& operator=(FlowStream&& other) noexcept;
    ~FlowStream();

    /// `into` is for the flow that ends at this frame.
    void submit(const FrameView& frame, const FlowMaps<Destination>& into = {});
    /// The next frame is a first one again. Results that are pending stay so.
    void restart();

    /// The results that have not been collected, finished or not.
    std::size_t pending() const;
    /// Nothing if none is pending.
    std::optional<FlowResult> collect();

private:
    struct State;
    State& state() const;
    std::unique_ptr<State> state_;
};

/// In pixels, with the centre of the first pixel at (0, 0).
struct Point {
    float x = 0;
    float y = 0;

    bool lies_within(Size frame) const {
        return x >= -0.5F && y >= -0.5F && x <= static_cast<float>(frame.width) - 0.5F &&
               y <= static_cast<float>(frame.height) - 0.5F;
    }
};

struct TrackedPoint : Point {
    /// Otherwise it is covered or has left the frame, and stays where it was last seen until it is found
    /// again.
    bool visible = true;
};

struct TrackResult : Report {
    /// In the order that they were given.
    std::vector<TrackedPoint> points;
};

/// Points `spacing` pixels apart, row by row, centred on a frame of this size.
PARALLAX_API std::vector<Point> grid_points(Size size, int spacing);

/// Each frame gives where the points of the first one are, the first included. A refused frame is passed
/// over.
class PARALLAX_API TrackStream {
public:
    static constexpr std::size_t max_points = 131'072;

    TrackStream(const Engine& engine, std::vector<Point> points, const FlowOptions& options = FlowOptions());
    TrackStream(TrackStream&& other) noexcept;
    TrackStream& operator=(TrackStream&& other) noexcept;
    ~TrackStream();

    void submit(const FrameView& frame);

    std::size_t pending() const;
    std::optional<TrackResult> collect();

private:
    struct State;
    State& state() const;
    std::unique_ptr<State> state_;
};

/// The cameras are judged by the first pair: only its result has findings about them and about the range, and
/// it decides whether all are warped and where their black margins are. An automatic range follows each pair.
class PARALLAX_API StereoStream {
public:
    explicit StereoStream(const Engine& engine,
                          const StereoOptions& options = make_options<StereoOptions>({}),
                          const StereoOutputs& outputs = {},
                          const std::optional<StereoCameras>& cameras = {});
    StereoStream(StereoStream&& other) noexcept;
    StereoStream& operator=(StereoStream&& other) noexcept;
    ~StereoStream();

    void submit(const StereoPair& pair);

    std::size_t pending() const;
    std::optional<StereoResult> collect();

private:
    struct State;
    State& state() const;
    std::unique_ptr<State> state_;
};

/// Holds the last four frames, and gives a result for each call of `render`.
class PARALLAX_API InterpolationStream {
public:
    /// With `curved`, motion follows a curve through the frames before and after an interval, where they are
    /// held; so submit one frame ahead. A single call cannot do that.
    explicit InterpolationStream(const Engine& engine, const FlowOptions& options = FlowOptions(),
                                 const InterpolationOutputs& outputs = {}, bool curved = false);
    InterpolationStream(InterpolationStream&& other) noexcept;
    InterpolationStream& operator=(InterpolationStream&& other) noexcept;
    ~InterpolationStream();

    /// Give each frame's `time`, in any unit, if they may be unevenly spaced. Motion is then straight beside
    /// an interval of another length.
    void submit(const FrameView& frame, std::optional<double> time = {});
    /// Queues the picture at `share`, from 0 to 1, of the way from frame number `frame` to the next. Refuses
    /// at once unless both are held, or for a share of 0 the first. At 0 and 1 no motion is found, and so no
    /// cut.
    void render(std::size_t frame, double share, const Destination& into = {});
    /// Forgets the frames, and numbers them from 0 again. Results that are pending stay so.
    void restart();

    std::size_t pending() const;
    std::optional<InterpolationResult> collect();

private:
    struct State;
    State& state() const;
    std::unique_ptr<State> state_;
};

} // namespace parallax
