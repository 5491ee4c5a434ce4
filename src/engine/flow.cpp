// Flow through the engine: single calls, batches and streams.
#include <parallax/stream.hpp>

#include "engine/collection.hpp"
#include "measure/follower.hpp"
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
    /// For flow from a reference, which this names.
    std::optional<measure::Follower> follower;
    std::uint64_t followed = 0;
};

/// A frame and its mask, which may be null.
struct MaskedFrame {
    std::shared_ptr<Frame> frame, mask;
};

MaskedFrame upload(Submission& submission, const FrameView& view, bool masked_by_alpha) {
    MaskedFrame uploaded{submission.upload(view, Chroma::not_needed)};
    if (const std::optional<FrameView> alpha = masked_by_alpha ? alpha_of(view) : std::nullopt)
        uploaded.mask = submission.upload(*alpha, Chroma::not_needed);
    else if (masked_by_alpha && !uploaded.frame->refusal)
        uploaded.frame->refusal.emplace(Error::Kind::invalid_argument, "a frame has no alpha to be its mask");
    return uploaded;
}

void validate(const FlowMask& mask) {
    if (mask.picture && mask.alpha)
        refuse("a mask is either a picture or the frames' alpha, not both");
}

struct FlowTask {
    FlowOptions options;
    FlowOutputs outputs;
    bool warm_start = false;
    bool from_reference = false;
    FramePair frames;
    /// Either may be null.
    FramePair masks;
    std::shared_ptr<Frame> initial;

    bool is_masked() const { return masks.first || masks.second; }
};

void follow(FlowLane& lane, const FlowTask& task, const measure::Layer& reference,
            const measure::Layer& frame, Order<FlowResult>& order) {
    const std::uint64_t id = task.frames.first->key({}).id;
    // It is set again last, so that a failure leaves no half-made state to follow from.
    if (std::exchange(lane.followed, 0) != id)
        lane.follower.emplace(lane.gpu.device, task.options);
    measure::Follower& follower = lane.follower.value();
    order.result.timing = lane.time(task.outputs.timing, [&] { follower.push(reference, frame); });
    lane.followed = id;
    gpu::Dispatcher gpu = lane.start_run();
    order.fill(gpu, order.result.flow, follower.flow());
    order.fill(gpu, order.result.confidence, follower.confidence());
}

/// Returns the cut's verdict, for a stream that looks for cuts.
std::optional<Readback> estimate(FlowLane& lane, const FlowTask& task, Order<FlowResult>& order) {
    FlowResult& result = order.result;
    const auto [first_range, second_range] = task.frames.ranges(lane, result);
    const imaging::Input first = task.frames.first->stretched(first_range).input();
    const imaging::Input second = task.frames.second->stretched(second_range).input();
    const gl::TextureRef first_mask = texture_of(task.masks.first);
    const gl::TextureRef second_mask = texture_of(task.masks.second);
    if (task.is_masked() && task.options.learned)
        result.findings.push_back({Finding::Code::unrefined, false,
                                   "the learned refinement is skipped, since it cannot keep to a mask"});
    if (task.from_reference) {
        follow(lane, task, {first, first_mask}, {second, second_mask}, order);
        return std::nullopt;
    }
    if (!lane.pipeline)
        lane.pipeline.emplace(lane.gpu.device, task.options);
    FlowPipeline& pipeline = *lane.pipeline;
    pipeline.set_options(task.options);

    gpu::TextureLease flow = lane.texture(GL_RG32F, first.size);
    const auto backward = task.outputs.backward ? lane.texture(GL_RG32F, first.size) : gpu::TextureLease();
    const auto confidence = task.outputs.confidence ? lane.texture(GL_R32F, first.size) : gpu::TextureLease();
    const FlowTargets targets{{flow.id}, {backward.id}, {confidence.id}};
    const std::optional<FrameKey> newest = std::exchange(lane.newest, std::nullopt);
    const FrameKey first_key = task.frames.first->key(first_range);
    const TextureView guess{newest && newest->id == first_key.id ? lane.guess.id
                                                                 : texture_of(task.initial).id};
    const bool pushes = lane.is_stream && !task.is_masked();
    if (pushes && newest != first_key) {
        pipeline.restart();
        pipeline.push({first.id}, targets);
    }
    result.timing = lane.time(task.outputs.timing, [&] {
        if (pushes)
            pipeline.push({second.id}, targets, guess);
        else
            pipeline.run({first.id}, {second.id}, targets, guess, {{first_mask.id}, {second_mask.id}});
    });

    gpu::Dispatcher gpu = lane.start_run();
    order.fill(gpu, result.flow, flow);
    order.fill(gpu, result.backward, backward);
    order.fill(gpu, result.confidence, confidence);
    if (!lane.is_stream)
        return std::nullopt;
    lane.newest = task.frames.second->key(second_range);
    if (task.is_masked()) {
        // The test for a cut needs the flow everywhere.
        if (task.warm_start)
            lane.guess = std::move(flow);
        return std::nullopt;
    }
    // With no barrier before it, this runs while the results cross the bus.
    const gpu::TextureLease verdict = video::detect_cut(gpu, first, second, flow);
    if (task.warm_start)
        lane.guess = video::carry_flow(gpu, flow, verdict);
    return lane.read_back(gpu, order, verdict);
}

Job find_flow(std::shared_ptr<FlowLane> lane, FlowTask task, Order<FlowResult>& order) {
    co_yield fence_if(task.frames.request_ranges(order, task.masks));

    const std::optional<Readback> is_cut = estimate(*lane, task, order);
    task.frames = task.masks = {};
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
        if (const std::shared_ptr<Frame>& mask = task.masks.first) {
            if (mask->size != size)
                refuse("the mask is ", mask->size, ", but the frames are ", size);
            FramePair{mask, mask}.validate();
        }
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
    for (const FlowPair& pair : pairs)
        validate(pair.mask);
    const auto lane = core.shared_lane<FlowLane>();
    return run_batch<FlowResult>(core, lane, pairs, [&](Submission& submission, const FlowPair& pair) {
        FlowTask task{options, outputs};
        const MaskedFrame first = upload(submission, pair.first, pair.mask.alpha);
        const MaskedFrame second = upload(submission, pair.second, pair.mask.alpha);
        task.frames = {first.frame, second.frame};
        task.masks = {first.mask, second.mask};
        if (pair.mask.picture)
            task.masks.first = submission.upload(*pair.mask.picture, Chroma::not_needed);
        if (pair.initial)
            task.initial = submission.upload(*pair.initial, Chroma::not_needed);
        return order_flow(submission, lane, std::move(task), pair.into);
    });
}

struct FlowStream::State : engine::Stream<FlowResult, engine::FlowLane> {
    using Stream::Stream;

    /// What all pairs share.
    engine::FlowTask task;
    std::size_t step = 1;
    bool masked_by_alpha = false;
    /// The frames that flows are still to start from.
    std::deque<engine::MaskedFrame> held;
    std::shared_ptr<engine::Ticket> first_arrival = std::make_shared<engine::Ticket>();
};

FlowStream::FlowStream(const Engine& engine, const FlowOptions& options, const FlowOutputs& outputs,
                       bool warm_start)
    : FlowStream(engine, options, outputs, FlowPairing{.warm_start = warm_start}) {}

FlowStream::FlowStream(const Engine& engine, const FlowOptions& options, const FlowOutputs& outputs,
                       const FlowPairing& pairing)
    : state_(std::make_unique<State>(engine)) {
    options.validate();
    engine::validate(pairing.mask);
    require_range("the step", pairing.step, 1, FlowPairing::max_step);
    if (std::ranges::count(std::array{pairing.warm_start, pairing.step > 1, pairing.from_first}, true) > 1)
        refuse("a warm start, a step and a reference exclude each other");
    if (pairing.from_first && outputs.backward)
        refuse("flow from a reference has no backward flow");
    State& self = *state_;
    self.task = {options, outputs, pairing.warm_start, pairing.from_first};
    self.step = pairing.step;
    self.masked_by_alpha = pairing.mask.alpha;
    if (pairing.mask.picture) {
        engine::Submission submission(*self.core, self.lane);
        self.task.masks.first = submission.upload(*pairing.mask.picture, imaging::Chroma::not_needed);
        submission.send();
    }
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
    const bool is_first = self.held.size() < self.step;
    if (is_first)
        self.core->wait(*self.first_arrival);
    engine::Submission submission(*self.core, self.lane);
    const engine::MaskedFrame second = engine::upload(submission, frame, self.masked_by_alpha);
    if (is_first) {
        submission.send();
        self.first_arrival = self.held.emplace_back(second).frame->arrival;
        return;
    }
    const engine::MaskedFrame first = self.held.front();
    if (!self.task.from_reference) {
        self.held.pop_front();
        self.held.push_back(second);
    }
    engine::FlowTask task = self.task;
    task.frames = {first.frame, second.frame};
    if (self.masked_by_alpha)
        task.masks = {first.mask, second.mask};
    auto claim = engine::order_flow(submission, self.lane, std::move(task), into);
    self.add(std::move(submission), std::move(claim));
}

void FlowStream::restart() {
    const auto turn = state().take_turn();
    state().held.clear();
}

std::size_t FlowStream::pending() const {
    return state().pending();
}

std::optional<FlowResult> FlowStream::collect() {
    return state().collect();
}

} // namespace parallax
