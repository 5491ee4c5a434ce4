// Stereo through the engine: single calls, batches and streams.
#include <parallax/stream.hpp>

#include "camera/reprojection.hpp"
#include "camera/row_match.hpp"
#include "engine/collection.hpp"
#include "engine/stereo_findings.hpp"
#include "stereo/survey.hpp"
#include "stereo/workspace.hpp"

namespace parallax {
namespace engine {
namespace {

using imaging::Chroma;
using imaging::Picture;

auto members_of(const RectifiedCamera& camera) {
    return std::tie(camera.raw.pinhole, camera.raw.lens, camera.raw.distortion, camera.rotation,
                    camera.ideal);
}

bool warp_alike(const StereoRig& a, const StereoRig& b) {
    return a.raw_size == b.raw_size && a.rectified_size == b.rectified_size &&
           members_of(a.left) == members_of(b.left) && members_of(a.right) == members_of(b.right);
}

struct Warped {
    Picture left, right;

    stereo::Pair pair() const { return {left.input(), right.input()}; }
};

/// A coarse match on its way to the host.
struct Survey {
    Readback disparities, confidence;
    Size size;
    int factor = 1;

    RangeSurvey summarise(const StereoOptions& options) const {
        return stereo::summarise({disparities.values.data(), confidence.values.data(), size, factor},
                                 surveyed_range(options));
    }
};

class StereoLane : public Lane {
public:
    using Lane::Lane;

    Warped warp(const StereoRig& rig, const Picture& left, const Picture& right) {
        if (!rectifiers_ || !warp_alike(rectifiers_->rig, rig))
            rectifiers_ = {rig,
                           {gpu.device, rig.left, rig.raw_size, rig.rectified_size},
                           {gpu.device, rig.right, rig.raw_size, rig.rectified_size}};
        const auto warp_view = [&](Rectifier& rectifier, const Picture& raw) {
            Picture view{texture(raw.texture.format, rig.rectified_size), raw.channels, raw.format};
            rectifier.run({raw.texture.id}, {view.texture.id});
            return view;
        };
        return {warp_view(rectifiers_->left, left), warp_view(rectifiers_->right, right)};
    }

    Readback match_rows(Ticket& ticket, const stereo::Pair& pair) {
        Readback shifts = make_readback(ticket, camera::match_cells.area());
        gpu::Dispatcher run = start_run();
        camera::match_rows(run, pair.left, pair.right, shifts.buffer);
        return shifts;
    }

    Survey survey(Ticket& ticket, const stereo::Pair& pair, const StereoOptions& options) {
        // A survey is small, and must not vary with the memory that happens to be free.
        const std::size_t limit = options.memory_limit == StereoOptions::automatic
                                      ? StereoOptions().memory_limit
                                      : options.memory_limit;
        gpu::Dispatcher run = start_run();
        const stereo::CoarseMatch match = stereo::match_coarsely(run, pair, limit);
        return {read_back(run, ticket, match.disparities), read_back(run, ticket, match.confidence),
                match.disparities.size, match.factor};
    }

    stereo::Workspace workspace;
    /// Whether a pair of this stream has been chosen to judge the cameras by.
    bool is_open = false;
    /// That pair's verdict.
    bool is_rectified_already = false;
    std::optional<std::size_t> reported_limit;

private:
    struct Rectifiers {
        StereoRig rig;
        Rectifier left, right;
    };
    std::optional<Rectifiers> rectifiers_;
};

struct StereoTask {
    StereoTask(const StereoOptions& chosen, const StereoOutputs& wanted,
               const std::optional<StereoCameras>& given)
        : options(chosen), outputs(wanted), cameras(given) {
        options.validate();
        require_range("least_point_confidence", outputs.least_point_confidence, 0.0F, 1.0F);
        if (wants_depth() && !cameras)
            refuse("depth and points need the cameras' calibration");
        if (!wants_match() && !outputs.pictures)
            refuse("the outputs ask for nothing");
        if (!wants_match() && outputs.timing != TimingDetail::off)
            refuse("the timing is of the match, and the outputs ask for pictures alone");
    }

    bool wants_depth() const { return outputs.depth || outputs.points; }
    bool wants_match() const { return outputs.disparity || outputs.confidence || wants_depth(); }
    bool may_warp() const { return cameras && !cameras->rectified && cameras->rig.needs_rectifying(); }

    StereoOptions options;
    StereoOutputs outputs;
    std::optional<StereoCameras> cameras;
    FramePair frames;
};

void match(StereoLane& lane, const StereoTask& task, const stereo::Pair& pair, Order<StereoResult>& order) {
    StereoResult& result = order.result;
    StereoOptions options = task.options;
    options.range = result.range;
    options.automatic_range = options.keep_minimum = false;
    const Size size = pair.left.size;
    const StereoOutputs& wanted = task.outputs;
    const auto disparity = lane.texture(GL_R32F, size);
    const auto confidence =
        wanted.confidence || wanted.points ? lane.texture(GL_R32F, size) : gpu::TextureLease();
    result.timing = lane.time(
        wanted.timing, [&] { lane.workspace.match(lane.context(), options, pair, disparity, confidence); });
    const std::optional<std::size_t> limit = lane.workspace.lowered_limit();
    if (const bool is_news = std::exchange(lane.reported_limit, limit) != limit;
        limit && (is_news || !lane.is_stream))
        result.findings.push_back(low_memory_finding(*limit));

    gpu::Dispatcher gpu = lane.start_run();
    order.fill(gpu, result.disparity, disparity);
    order.fill(gpu, result.confidence, confidence);
    if (!task.wants_depth())
        return;
    const camera::Reprojection space = camera::reproject(
        gpu, task.cameras.value().rig, disparity,
        wanted.points ? gl::TextureRef(confidence) : gl::TextureRef(), wanted.least_point_confidence);
    order.fill(gpu, result.depth, space.depth);
    order.fill(gpu, result.points, space.points);
}

Job match_pair(std::shared_ptr<StereoLane> lane, StereoTask task, Order<StereoResult>& order) {
    co_yield fence_if(task.frames.request_ranges(order));

    // Do the rows line up, as they are and as the rig would warp them?
    StereoResult& result = order.result;
    const auto [left_range, right_range] = task.frames.ranges(*lane, result);
    const Picture& left = task.frames.first->stretched(left_range);
    const Picture& right = task.frames.second->stretched(right_range);
    stereo::Pair pair{left.input(), right.input()};
    const bool judges = !lane->is_stream || !std::exchange(lane->is_open, true);
    std::optional<Warped> warped;
    Readback shifts;
    Readback warped_shifts;
    if (judges)
        shifts = lane->match_rows(order, pair);
    if (judges && task.may_warp()) {
        warped = lane->warp(task.cameras->rig, left, right);
        warped_shifts = lane->match_rows(order, warped->pair());
    }
    co_yield fence_if(warped.has_value());

    // Which disparities does the scene have?
    if (judges)
        lane->is_rectified_already =
            warped && warped->left.texture.size == pair.left.size &&
            warping_spoils(camera::summarise_row_shifts(shifts.values),
                           camera::summarise_row_shifts(warped_shifts.values), pair.left.size);
    result.warped = task.may_warp() && !lane->is_rectified_already;
    if (result.warped) {
        if (!warped)
            warped = lane->warp(task.cameras->rig, left, right);
        pair = warped->pair();
        shifts = std::move(warped_shifts);
    }
    const bool needs_range = task.wants_match() && task.options.automatic_range;
    std::optional<Survey> survey;
    if (needs_range || judges)
        survey = lane->survey(order, pair, task.options);
    co_yield fence_if(needs_range);

    // What only warns is read while the GPU matches.
    Pause checked = fence_if(judges);
    // Or the GPU would stand idle until the whole match had been issued.
    glFlush();
    result.range =
        needs_range ? fitted_range(task.options, survey->summarise(task.options)) : task.options.range;
    if (task.wants_match())
        match(*lane, task, pair, order);
    if (task.outputs.pictures) {
        gpu::Dispatcher gpu = lane->start_run();
        order.fill(gpu, result.left, pair.left);
        order.fill(gpu, result.right, pair.right);
    }
    order.last_fence.emplace();
    co_yield std::move(checked);

    if (!judges)
        co_return;
    result.alignment = camera::summarise_row_shifts(shifts.values);
    judge_cameras(result, pair.left.size, task.cameras, task.wants_depth());
    judge_range(result, task.options, survey->summarise(task.options));
    if (!task.wants_match())
        std::erase_if(result.findings, [](const Finding& finding) {
            return finding.code == Finding::Code::range_found || finding.code == Finding::Code::out_of_range;
        });
}

/// Of the results.
Size checked_size(const StereoTask& task) {
    task.frames.validate();
    const Size size = task.frames.first->size;
    if (!task.cameras)
        return size;
    const StereoRig& rig = task.cameras->rig;
    if (task.cameras->rectified && size != rig.rectified_size)
        refuse("rectified pictures would be ", rig.rectified_size, ", not ", size);
    if (!task.cameras->rectified && size != rig.raw_size)
        refuse("the calibration is for frames of ", rig.raw_size, ", not ", size);
    if (rig.rectified_size.width < 1 || rig.rectified_size.height < 1)
        refuse("the rig's rectified size is ", rig.rectified_size);
    return rig.rectified_size;
}

Claim<StereoResult> order_stereo(Submission& submission, const std::shared_ptr<StereoLane>& lane,
                                 StereoTask task, const StereoPair& pair) {
    task.frames = {submission.upload(pair.left, Chroma::wanted),
                   submission.upload(pair.right, Chroma::wanted)};
    return submission.order<StereoResult>([&](Order<StereoResult>& order) {
        const Size size = checked_size(task);
        const StereoOutputs& wanted = task.outputs;
        const auto floats = [&](int channels) {
            return imaging::Packing{channels, wanted.half ? SampleFormat::f16 : SampleFormat::f32,
                                    wanted.planar};
        };
        const auto picture = [&](const Frame& frame) {
            const SampleFormat format = std::min(frame.format, SampleFormat::u16);
            return imaging::Packing{.channels = frame.layout == PixelLayout::grey ? 1 : 3,
                                    .format = format,
                                    .planar = wanted.planar,
                                    .range = imaging::nominal_range(format)};
        };
        StereoResult& result = order.result;
        order.outlets = submission.outlets(
            size,
            {{result.disparity, "disparity", wanted.disparity, floats(1), pair.into.disparity},
             {result.confidence, "confidence", wanted.confidence, floats(1), pair.into.confidence},
             {result.depth, "depth", wanted.depth, floats(1), pair.into.depth},
             {result.points, "points", wanted.points, floats(3), pair.into.points},
             {result.left, "left picture", wanted.pictures, picture(*task.frames.first), pair.into.left},
             {result.right, "right picture", wanted.pictures, picture(*task.frames.second),
              pair.into.right}});
        return match_pair(lane, std::move(task), order);
    });
}

} // namespace
} // namespace engine

StereoResult Engine::stereo(const StereoPair& pair, const StereoOptions& options,
                            const StereoOutputs& outputs, const std::optional<StereoCameras>& cameras) const {
    return std::move(stereo_batch({&pair, 1}, options, outputs, cameras).front());
}

std::vector<StereoResult> Engine::stereo_batch(std::span<const StereoPair> pairs,
                                               const StereoOptions& options, const StereoOutputs& outputs,
                                               const std::optional<StereoCameras>& cameras) const {
    using namespace engine;
    Core& core = *Core::of(*this);
    const StereoTask task(options, outputs, cameras);
    const auto lane = core.shared_lane<StereoLane>();
    return run_batch<StereoResult>(core, lane, pairs, [&](Submission& submission, const StereoPair& pair) {
        return order_stereo(submission, lane, task, pair);
    });
}

struct StereoStream::State : engine::Stream<StereoResult, engine::StereoLane> {
    State(const Engine& engine, engine::StereoTask each) : Stream(engine), task(std::move(each)) {}

    engine::StereoTask task;
};

StereoStream::StereoStream(const Engine& engine, const StereoOptions& options, const StereoOutputs& outputs,
                           const std::optional<StereoCameras>& cameras)
    : state_(std::make_unique<State>(engine, engine::StereoTask(options, outputs, cameras))) {}

StereoStream::StereoStream(StereoStream&&) noexcept = default;
StereoStream& StereoStream::operator=(StereoStream&&) noexcept = default;
StereoStream::~StereoStream() = default;

StereoStream::State& StereoStream::state() const {
    if (!state_)
        refuse("this StereoStream has been moved from");
    return *state_;
}

void StereoStream::submit(const StereoPair& pair) {
    State& self = state();
    const auto turn = self.take_turn();
    self.make_room();
    engine::Submission submission(*self.core, self.lane);
    auto claim = engine::order_stereo(submission, self.lane, self.task, pair);
    self.add(std::move(submission), std::move(claim));
}

std::size_t StereoStream::pending() const {
    return state().pending();
}

std::optional<StereoResult> StereoStream::collect() {
    return state().collect();
}

} // namespace parallax
