// Flow through the engine: single calls, batches and streams.
#include <parallax/stream.hpp>

#include "engine/collection.hpp"
#include "video/cuts.hpp"

namespace parallax {
namespace engine {
namespace {

using imaging::Chroma;

struct FlowLane : Lane {
    using Lane::Lane;

    std::optional<FlowPipeline> pipeline;
    /// The frame whose pyramid the pipeline has.
    std::optional<FrameKey> newest;
    /// For a warm start: the flow that ended at that frame.
    gpu::TextureLease guess;
};

struct FlowTask {
    FlowOptions options;
    FlowOutputs outputs;
    bool warm_start = false;
    FramePair frames;
    std::shared_ptr<Frame> initial;
};

/// Returns the cut's verdict, for a stream.
std::optional<Readback> estimate(FlowLane& lane, const FlowTask& task, Order<FlowResult>& order) {
    FlowResult& result = order.result;
    const auto [first_range, second_range] = task.frames.ranges(lane, result);
    const imaging::Input first = task.frames.first->stretched(first_range).input();
    const imaging::Input second = task.frames.second->stretched(second_range).input();
    if (!lane.pipeline)
        lane.pipeline.emplace(lane.gpu.device, task.options);
    FlowPipeline& pipeline = *lane.pipeline;
    pipeline.set_options(task.options);

    const auto flow = lane.texture(GL_RG32F, first.size);
    const auto backward = task.outputs.backward ? lane.texture(GL_RG32F, first.size) : gpu::TextureLease();
    const auto confidence = task.outputs.confidence ? lane.texture(GL_R32F, first.size) : gpu::TextureLease();
    const FlowTargets targets{{flow.id}, {backward.id}, {confidence.id}};
    if (lane.is_stream) {
        const std::optional<FrameKey> newest = std::exchange(lane.newest, std::nullopt);
        const FrameKey first_key = task.frames.first->key(first_range);
        if (newest != first_key) {
            pipeline.restart();
            pipeline.push({first.id}, targets);
        }
        const TextureView guess{newest && newest->id == first_key.id ? lane.guess.id : 0};
        result.timing = lane.time(task.outputs.timing, [&] { pipeline.push({second.id}, targets, guess); });
    } else {
        const TextureView guess{task.initial ? task.initial->picture().texture.id : 0};
        result.timing =
            lane.time(task.outputs.timing, [&] { pipeline.run({first.id}, {second.id}, targets, guess); });
    }

    gpu::Dispatcher gpu = lane.start_run();
    order.fill(gpu, result.flow, flow);
    order.fill(gpu, result.backward, backward);
    order.fill(gpu, result.confidence, confidence);
    if (!lane.is_stream)
        return std::nullopt;
    // With no barrier before it, this runs while the results cross the bus.
    const gpu::TextureLease verdict = video::detect_cut(gpu, first, second, flow);
    if (task.warm_start)
        lane.guess = video::carry_flow(gpu, flow, verdict);
    lane.newest = task.frames.second->key(second_range);
    return lane.read_back(gpu, order, verdict);
}

Job find_flow(std::shared_ptr<FlowLane> lane, FlowTask task, Order<FlowResult>& order) {
    co_yield fence_if(task.frames.request_ranges(order));

    const std::optional<Readback> is_cut = estimate(*lane, task, order);
    task.frames = {};
    order.last_fence.emplace();
    co_yield fence_if(is_cut.has_value());

    if (is_cut && is_cut->values[0] > 0)
        order.result.findings.push_back(cut_finding());
}

Claim<FlowResult> order_flow(Submission& submission, const std::shared_ptr<FlowLane>& lane, FlowTask task,
                             const FlowMaps<Destination>& into) {
    return submission.order<FlowResult>([&](Order<FlowResult>& order) {
        task.frames.validate();
        const Size size = task.frames.first->size;
        if (task.initial && (task.initial->layout != PixelLayout::vectors || task.initial->size != size))
            refuse("the initial flow must be vectors of the frames' size, ", size);
        const FlowOutputs& wanted = task.outputs;
        const SampleFormat format = wanted.half ? SampleFormat::f16 : SampleFormat::f32;
        const imaging::Packing vectors{2, format, wanted.planar};
        FlowResult& result = order.result;
        order.outlets = submission.outlets(
            size, {{result.flow, "flow", true, vectors, into.flow},
                   {result.backward, "backward flow", wanted.backward, vectors, into.backward},
                   {result.confidence,
                    "confidence",
                    wanted.confidence,
                    {1, format, wanted.planar},
                    into.confidence}});
        return find_flow(lane, std::move(task), order);
    });
}

} // namespace
} // namespace engine

FlowResult Engine::flow(const FlowPair& pair, const FlowOptions& options, const FlowOutputs& outputs) const {
    return std::move(flow_batch({&pair, 1}, options, outputs).front());
}

std::vector<FlowResult> Engine::flow_batch(std::span<const FlowPair> pairs, const FlowOptions& options,
                                           const FlowOutputs& outputs) const {
    using namespace engine;
    Core& core = *Core::of(*this);
    options.validate();
    const auto lane = core.shared_lane<FlowLane>();
    return run_batch<FlowResult>(core, lane, pairs, [&](Submission& submission, const FlowPair& pair) {
        FlowTask task{options, outputs};
        task.frames = {submission.upload(pair.first, Chroma::not_needed),
                       submission.upload(pair.second, Chroma::not_needed)};
        if (pair.initial)
            task.initial = submission.upload(*pair.initial, Chroma::not_needed);
        return order_flow(submission, lane, std::move(task), pair.into);
    });
}

struct FlowStream::State : engine::Stream<FlowResult, engine::FlowLane> {
    using Stream::Stream;

    /// Its second frame is the last one submitted.
    engine::FlowTask task;
    std::shared_ptr<engine::Ticket> first_arrival = std::make_shared<engine::Ticket>();
};

FlowStream::FlowStream(const Engine& engine, const FlowOptions& options, const FlowOutputs& outputs,
                       bool warm_start)
    : state_(std::make_unique<State>(engine)) {
    options.validate();
    state_->task = {options, outputs, warm_start};
}

FlowStream::FlowStream(FlowStream&&) noexcept = default;
FlowStream& FlowStream::operator=(FlowStream&&) noexcept = default;
FlowStream::~FlowStream() = default;

FlowStream::State& FlowStream::state() const {
    if (!state_)
        refuse("this FlowStream has been moved from");
    return *state_;
}

void FlowStream::submit(const FrameView& frame, const FlowMaps<Destination>& into) {
    State& self = state();
    const auto turn = self.take_turn();
    self.make_room();
    // No result holds back a first frame, and a run of restarts must not fill mapped memory.
    if (!self.task.frames.second)
        self.core->wait(*self.first_arrival);
    engine::Submission submission(*self.core, self.lane);
    engine::FlowTask task = self.task;
    task.frames = {self.task.frames.second, submission.upload(frame, imaging::Chroma::not_needed)};
    self.task.frames.second = task.frames.second;
    if (task.frames.first) {
        auto claim = engine::order_flow(submission, self.lane, std::move(task), into);
        self.add(std::move(submission), std::move(claim));
    } else {
        submission.send();
        self.first_arrival = task.frames.second->arrival;
    }
}

void FlowStream::restart() {
    const auto turn = state().take_turn();
    state().task.frames = {};
}

std::size_t FlowStream::pending() const {
    return state().pending();
}

std::optional<FlowResult> FlowStream::collect() {
    return state().collect();
}

} // namespace parallax
