// Stereo through the engine: single calls, batches and streams.
#include <parallax/stream.hpp>

#include "camera/margins.hpp"
#include "camera/reprojection.hpp"
#include "camera/row_match.hpp"
#include "engine/collection.hpp"
#include "engine/stereo_findings.hpp"
#include "engine/stereo_views.hpp"
#include "gpu/host_texture.hpp"
#include "stereo/survey.hpp"
#include "stereo/workspace.hpp"

namespace parallax {
namespace engine {
namespace {

using imaging::Chroma;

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

    std::shared_ptr<const RigMaps> maps_of(const StereoRig& rig) {
        if (!maps_ || !maps_->serve(rig))
            maps_ = std::make_shared<RigMaps>(gpu.device, rig);
        return maps_;
    }

    Readback measure_black_runs(Ticket& ticket, const stereo::Pair& pair) {
        Readback runs = make_readback(ticket, camera::profiles_size(pair.left.size).area());
        gpu::Dispatcher run = start_run();
        camera::measure_black_runs(run, pair.left, pair.right, runs.buffer);
        return runs;
    }

    /// Returns whether there are any.
    bool find_margins(std::span<const float> runs, Size size) {
        const Image found = camera::find_margins(runs, size);
        margins_ = found.empty() ? Texture() : gpu.device.upload(found);
        margins_size_ = found.empty() ? Size() : size;
        return !found.empty();
    }

    /// The last that were found, if they are for pictures of this size.
    gl::TextureRef margins_for(Size size) const {
        return size == margins_size_ ? gpu::inspect_texture(margins_, "the margins") : gl::TextureRef();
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
    bool reported_skipping = false;

private:
    std::shared_ptr<const RigMaps> maps_;
    Texture margins_;
    Size margins_size_;
};

struct StereoTask {
    StereoTask(const StereoOptions& chosen, const StereoOutputs& wanted,
               const std::optional<StereoCameras>& given)
        : options(chosen), outputs(wanted), cameras(given) {
        options.validate();
        require_range("least_point_confidence", outputs.least_point_confidence, 0.0F, 1.0F);
        require_range("least_confidence", outputs.least_confidence, 0.0F, 1.0F);
        if (!wants_match() && outputs.least_confidence > 0)
            refuse("least_confidence is of the match, and the outputs ask for pictures alone");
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
    /// May be null.
    std::shared_ptr<Frame> mask;
};

/// As the matcher gives them. `confidence` is empty unless something needs it.
struct Match {
    gpu::TextureLease disparity, confidence;
};

Match match(StereoLane& lane, const StereoTask& task, const stereo::Pair& pair, bool counts_guesses,
            StereoResult& result) {
    StereoOptions options = task.options;
    options.range = result.range;
    options.automatic_range = options.keep_minimum = false;
    const Size size = pair.left.size;
    const StereoOutputs& wanted = task.outputs;
    const bool needs_confidence =
        wanted.confidence || wanted.points || wanted.least_confidence > 0 || counts_guesses;
    Match found{lane.texture(GL_R32F, size),
                needs_confidence ? lane.texture(GL_R32F, size) : gpu::TextureLease()};
    result.timing = lane.time(wanted.timing, [&] {
        lane.workspace.match(lane.context(), options, pair, found.disparity, found.confidence);
    });
    const std::optional<std::size_t> limit = lane.workspace.lowered_limit();
    if (const bool is_news = std::exchange(lane.reported_limit, limit) != limit;
        limit && (is_news || !lane.is_stream))
        result.findings.push_back(low_memory_finding(*limit));
    if (lane.workspace.skipped_network() && (!std::exchange(lane.reported_skipping, true) || !lane.is_stream))
        result.findings.push_back(skipped_network_finding());
    return found;
}

/// Fills the order's maps. `guesses` may be empty.
void deliver(StereoLane& lane, const StereoTask& task, StereoViews& views, const Match& found,
             const gl::BufferRef& guesses, Order<StereoResult>& order) {
    StereoResult& result = order.result;
    const StereoOutputs& wanted = task.outputs;
    gpu::Dispatcher gpu = lane.start_run();
    const gl::TextureRef disparity = views.stand_up(gpu, found.disparity);
    const gl::TextureRef confidence = views.stand_up(gpu, found.confidence);
    camera::Screen screen = views.screen();
    screen.margins = result.warped ? gl::TextureRef() : lane.margins_for(disparity.size);
    screen.mask = task.mask ? gl::TextureRef(task.mask->picture().texture) : gl::TextureRef();
    screen.least_confidence = wanted.least_confidence;
    camera::apply(gpu, screen, disparity, confidence);
    order.fill(gpu, result.disparity, disparity);
    order.fill(gpu, result.confidence, confidence);
    if (!task.wants_depth())
        return;
    const camera::Reprojection space =
        camera::reproject(gpu, task.cameras.value().rig, disparity,
                          wanted.points ? confidence : gl::TextureRef(), wanted.least_point_confidence);
    order.fill(gpu, result.depth, space.depth);
    order.fill(gpu, result.points, space.points);
    if (guesses)
        camera::count_guesses(gpu, space.depth, confidence, guesses);
}

/// `shifts` are of the views as they come.
void align_rows(StereoViews& views, std::span<const float> shifts, bool judges, StereoResult& result) {
    const std::optional<camera::RowDrift> drift = camera::fit_row_drift(shifts);
    if (drift)
        views.remove_drift(*drift);
    if (judges || !drift)
        result.findings.push_back(alignment_finding(camera::summarise_row_shifts(shifts), drift.has_value()));
}

void judge_pair(StereoResult& result, const StereoTask& task, std::span<const float> shifts,
                const RangeSurvey& survey, Size size) {
    result.alignment = camera::summarise_row_shifts(shifts);
    judge_cameras(result, size, task.cameras, task.wants_depth());
    judge_range(result, task.options, survey);
    if (!task.wants_match())
        std::erase_if(result.findings, [](const Finding& finding) {
            return finding.code == Finding::Code::range_found || finding.code == Finding::Code::out_of_range;
        });
}

Job match_pair(std::shared_ptr<StereoLane> lane, StereoTask task, Order<StereoResult>& order) {
    co_yield fence_if(task.frames.request_ranges(order));

    // Do the rows line up, as they are and as the rig would warp them?
    StereoResult& result = order.result;
    const auto [left_range, right_range] = task.frames.ranges(*lane, result);
    const stereo::Pair frames{task.frames.first->stretched(left_range).input(),
                              task.frames.second->stretched(right_range).input()};
    const auto make_views = [&](bool warp) {
        return StereoViews(*lane, frames, warp ? lane->maps_of(task.cameras->rig) : nullptr,
                           task.cameras ? task.cameras->rig.second : Placement::right);
    };
    const bool judges = !lane->is_stream || !std::exchange(lane->is_open, true);
    std::optional<StereoViews> given;
    std::optional<StereoViews> warped;
    Readback shifts;
    Readback warped_shifts;
    if (judges)
        shifts = lane->match_rows(order, given.emplace(make_views(false)).matched());
    if (judges && task.may_warp())
        warped_shifts = lane->match_rows(order, warped.emplace(make_views(true)).matched());
    co_yield fence_if(warped.has_value());

    // How far have they drifted?
    if (judges)
        lane->is_rectified_already =
            warped && warped->upright().left.size == frames.left.size &&
            warping_spoils(camera::summarise_row_shifts(shifts.values),
                           camera::summarise_row_shifts(warped_shifts.values), given->matched().left.size);
    result.warped = task.may_warp() && !lane->is_rectified_already;
    StereoViews views = judges ? std::move(result.warped ? *warped : *given) : make_views(result.warped);
    const stereo::Pair& pair = views.matched();
    if (judges && result.warped)
        shifts = std::move(warped_shifts);
    if (!judges && task.outputs.align_rows)
        shifts = lane->match_rows(order, pair);
    co_yield fence_if(task.outputs.align_rows);

    // Which disparities does the scene have?
    if (task.outputs.align_rows)
        align_rows(views, shifts.values, judges, result);
    if (task.outputs.align_rows && judges)
        shifts = lane->match_rows(order, pair);
    const bool needs_range = task.wants_match() && task.options.automatic_range;
    std::optional<Survey> survey;
    if (needs_range || judges)
        survey = lane->survey(order, pair, task.options);
    const bool seeks_margins = judges && task.wants_match() && !result.warped;
    const Readback black_runs = seeks_margins ? lane->measure_black_runs(order, views.upright()) : Readback();
    co_yield fence_if(needs_range);

    // What the match does not need is read while the GPU is at it.
    Pause checked = fence_if(judges);
    // Without these two flushes, the GPU would stand idle while the match is issued and the checks are read.
    glFlush();
    result.range =
        needs_range ? fitted_range(task.options, survey->summarise(task.options)) : task.options.range;
    const bool counts_guesses = judges && task.outputs.depth;
    const Match found = task.wants_match() ? match(*lane, task, pair, counts_guesses, result) : Match();
    glFlush();
    co_yield std::move(checked);

    const Size size = views.upright().left.size;
    if (seeks_margins && lane->find_margins(black_runs.values, size))
        result.findings.push_back(margins_finding());
    const Readback guesses =
        counts_guesses ? lane->make_readback(order, std::size_t{2} * size.height) : Readback();
    if (task.wants_match())
        deliver(*lane, task, views, found, guesses.buffer, order);
    if (task.outputs.pictures) {
        gpu::Dispatcher gpu = lane->start_run();
        order.fill(gpu, result.left, views.upright().left);
        order.fill(gpu, result.right, views.stand_up(gpu, pair.right));
    }
    order.last_fence.emplace();
    Pause counted = fence_if(counts_guesses);
    if (judges)
        judge_pair(result, task, shifts.values, survey->summarise(task.options), pair.left.size);
    co_yield std::move(counted);

    if (counts_guesses)
        result.findings.push_back(guess_finding(guesses.values, size));
}

/// Of the results.
Size checked_size(const StereoTask& task) {
    task.frames.validate();
    const Size size = task.frames.first->size;
    if (task.mask) {
        if (!task.wants_match())
            refuse("the mask is for the match, and the outputs ask for pictures alone");
        if (task.mask->size != size)
            refuse("the mask is ", task.mask->size, ", but the left frame is ", size);
        FramePair{task.frames.first, task.mask}.validate();
    }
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
    if (pair.mask)
        task.mask = submission.upload(*pair.mask, Chroma::not_needed);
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
