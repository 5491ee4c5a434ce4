// Tracking points through the engine.
#include <parallax/stream.hpp>

#include "core/arithmetic.hpp"
#include "engine/collection.hpp"
#include "measure/tracker.hpp"

namespace parallax {
namespace engine {
namespace {

using measure::Tracker;

struct TrackLane : Lane {
    using Lane::Lane;

    /// Empty until the points have their patches.
    std::optional<Tracker> tracker;
};

struct TrackTask {
    FlowOptions options;
    std::size_t count = 0;
    /// The first frame is paired with itself, and comes with the points.
    FramePair frames;
    std::shared_ptr<Frame> starts;
};

Job move_points(std::shared_ptr<TrackLane> lane, TrackTask task, Order<TrackResult>& order) {
    co_yield fence_if(task.frames.request_ranges(order));

    const auto [last_range, range] = task.frames.ranges(*lane, order.result);
    const imaging::Input frame = task.frames.second->stretched(range).input();
    const Readback found = lane->make_readback(order, task.count * Tracker::floats_per_result);
    if (task.starts)
        lane->tracker.emplace(lane->gpu.device, task.options, static_cast<int>(task.count))
            .start(frame, texture_of(task.starts), found.buffer);
    else if (lane->tracker)
        lane->tracker->advance(task.frames.first->stretched(last_range).input(), frame, found.buffer);
    else
        refuse("the points could not be placed on the first frame");
    task.frames = {};
    order.last_fence.emplace();
    co_yield fence_if(true);

    for (std::size_t i = 0; i < found.values.size(); i += Tracker::floats_per_result)
        order.result.points.push_back({{found.values[i], found.values[i + 1]}, found.values[i + 2] > 0});
}

void require_within(Size size, std::span<const Point> points) {
    for (std::size_t id = 0; id < points.size(); ++id)
        if (!points[id].lies_within(size))
            refuse("point ", id, ", at (", points[id].x, ", ", points[id].y,
                   "), lies outside the first frame, which is ", size);
}

/// In rows, since a texture's side is limited.
std::shared_ptr<Frame> upload_points(Submission& submission, std::vector<Point> points) {
    constexpr std::size_t row_length = 256;
    points.resize(round_up(points.size(), row_length));
    const FrameView view{.data = points.data(),
                         .size = {row_length, static_cast<int>(points.size() / row_length)},
                         .layout = PixelLayout::vectors,
                         .format = SampleFormat::f32};
    return submission.upload(view, imaging::Chroma::not_needed);
}

} // namespace
} // namespace engine

std::vector<Point> grid_points(Size size, int spacing) {
    require_range("the grid's spacing", spacing, 1, std::numeric_limits<int>::max());
    const Size grid{std::max(size.width / spacing, 1), std::max(size.height / spacing, 1)};
    if (grid.area() > TrackStream::max_points)
        refuse("a grid with a spacing of ", spacing, " has ", grid.area(), " points on a frame of ", size,
               ", and at most ", TrackStream::max_points, " can be tracked");
    const int left = (size.width - (grid.width - 1) * spacing) / 2;
    const int top = (size.height - (grid.height - 1) * spacing) / 2;
    std::vector<Point> points;
    for (int y = 0; y < grid.height; ++y)
        for (int x = 0; x < grid.width; ++x)
            points.push_back({static_cast<float>(left + x * spacing), static_cast<float>(top + y * spacing)});
    return points;
}

struct TrackStream::State : engine::Stream<TrackResult, engine::TrackLane> {
    using Stream::Stream;

    FlowOptions options;
    std::vector<Point> points;
    /// The last one that was not refused.
    std::shared_ptr<engine::Frame> last_frame;
};

TrackStream::TrackStream(const Engine& engine, std::vector<Point> points, const FlowOptions& options)
    : state_(std::make_unique<State>(engine)) {
    options.validate();
    require_range("the count of points", points.size(), std::size_t{1}, max_points);
    state_->options = options;
    state_->points = std::move(points);
}

TrackStream::TrackStream(TrackStream&&) noexcept = default;
TrackStream& TrackStream::operator=(TrackStream&&) noexcept = default;
TrackStream::~TrackStream() = default;

TrackStream::State& TrackStream::state() const {
    if (!state_)
        refuse("this TrackStream has been moved from");
    return *state_;
}

void TrackStream::submit(const FrameView& frame) {
    using namespace engine;
    State& self = state();
    const auto turn = self.take_turn();
    self.make_room();
    Submission submission(*self.core, self.lane);
    TrackTask task{self.options, self.points.size()};
    if (!self.last_frame)
        task.starts = upload_points(submission, self.points);
    const std::shared_ptr<Frame> uploaded = submission.upload(frame, imaging::Chroma::not_needed);
    task.frames = {self.last_frame ? self.last_frame : uploaded, uploaded};
    auto claim = submission.order<TrackResult>([&](Order<TrackResult>& order) {
        task.frames.validate();
        if (task.starts)
            require_within(uploaded->size, self.points);
        self.last_frame = uploaded;
        return move_points(self.lane, std::move(task), order);
    });
    self.add(std::move(submission), std::move(claim));
}

std::size_t TrackStream::pending() const {
    return state().pending();
}

std::optional<TrackResult> TrackStream::collect() {
    return state().collect();
}

} // namespace parallax
