// In-between frames through the engine: single calls, batches and streams.
#include <parallax/stream.hpp>

#include "engine/collection.hpp"
#include "video/interpolator.hpp"

namespace parallax {
namespace engine {
namespace {

using imaging::Chroma;
using video::Interpolator;

struct RangedFrame {
    Frame* frame;
    ValueRange range;

    FrameKey key() const { return frame->key(range); }
};

class InterpolationLane : public Lane {
public:
    using Lane::Lane;

    /// Finds whatever motion is still unknown along these frames, and returns the position of the first.
    std::size_t hold(std::span<const RangedFrame> frames, const FlowOptions& options) {
        if (!interpolator || interpolator->options() != options) {
            held_.clear();
            interpolator.emplace(gpu.device, options);
        }
        const auto first = std::ranges::find(held_, frames.front().key());
        const auto [other, missing] = std::ranges::mismatch(first, held_.end(), frames.begin(), frames.end(),
                                                            {}, {}, &RangedFrame::key);
        if (missing == frames.end())
            return first - held_.begin();
        const bool continues = first != held_.end() && other == held_.end();
        if (!continues) {
            held_.clear();
            interpolator->restart();
        }
        for (const RangedFrame& next : std::span(continues ? missing : frames.begin(), frames.end())) {
            interpolator->push(next.frame->stretched(next.range, true).input(), 1, true);
            held_.push_back(next.key());
            if (held_.size() > interpolator->count())
                held_.pop_front();
        }
        return held_.size() - frames.size();
    }

    std::optional<Interpolator> interpolator;

private:
    /// One for each of the interpolator's frames.
    std::deque<FrameKey> held_;
};

struct InterpolationTask {
    FlowOptions options;
    InterpolationOutputs outputs;
    FramePair frames;
    double share = 0;
    /// The frames around the two, which may bend the motion.
    FramePair neighbours;
    /// Whether it is one of the two frames as it is, and nothing need be known of their motion.
    bool is_copy = false;
};

Chroma chroma_for(const InterpolationOutputs& outputs) {
    return outputs.yuv ? Chroma::unclipped : outputs.alpha ? Chroma::with_alpha : Chroma::wanted;
}

/// A neighbour is taken in the range of the frame beside it, so it must be of the same kind.
bool can_bend(const std::shared_ptr<Frame>& neighbour, const Frame& beside) {
    return neighbour && neighbour->has_arrived() && neighbour->layout != PixelLayout::vectors &&
           neighbour->size == beside.size && neighbour->format == beside.format &&
           neighbour->range == beside.range;
}

imaging::Packing planes_of(const InterpolationOutputs& outputs, YuvFormat yuv) {
    if (outputs.format || outputs.planar || outputs.alpha)
        refuse("a picture in YUV takes neither a format nor planar channels, nor alpha");
    yuv.bits = yuv.bits == 0 ? 8 : yuv.bits;
    require_range("the bits of a YUV sample", yuv.bits, 8, 16);
    imaging::require_usual(yuv);
    return {.format = yuv.bits > 8 ? SampleFormat::u16 : SampleFormat::u8, .yuv = yuv};
}

imaging::Packing packing_of(const InterpolationTask& task) {
    if (task.outputs.yuv)
        return planes_of(task.outputs, *task.outputs.yuv);
    const Frame& first = *task.frames.first;
    const Frame& second = *task.frames.second;
    const bool alpha = task.outputs.alpha &&
                       std::max(imaging::channels_of(first.layout), imaging::channels_of(second.layout)) == 4;
    const PixelLayout layout = first.layout == second.layout ? first.layout
                               : alpha                       ? PixelLayout::rgba
                                                             : PixelLayout::rgb;
    const auto [narrower, wider] = std::minmax(first.format, second.format);
    const bool neither_holds_both = narrower == SampleFormat::u16 && wider == SampleFormat::f16;
    const SampleFormat format = task.outputs.format.value_or(neither_holds_both ? SampleFormat::f32 : wider);
    require_range("the picture's format", static_cast<int>(format), 0, static_cast<int>(SampleFormat::f64));
    return {.channels = imaging::channels_of(layout),
            .format = format,
            .planar = task.outputs.planar,
            .blue_first = imaging::is_blue_first(layout),
            .true_alpha = alpha};
}

Job render_between(std::shared_ptr<InterpolationLane> lane, InterpolationTask task,
                   Order<InterpolationResult>& order) {
    co_yield fence_if(task.frames.request_ranges(order));

    InterpolationResult& result = order.result;
    Frame& first = *task.frames.first;
    Frame& second = *task.frames.second;
    const auto [first_range, second_range] = task.frames.ranges(*lane, result);
    const SampleFormat format = result.picture.format;
    const bool keeps_range = !task.outputs.full_range && !task.outputs.yuv && first.format == format &&
                             second.format == format && first_range == second_range;
    result.range = keeps_range ? first_range : imaging::nominal_range(format);

    const Interpolator::Neighbours bending{can_bend(task.neighbours.first, first),
                                           can_bend(task.neighbours.second, second)};
    std::vector<RangedFrame> frames{{&first, first_range}, {&second, second_range}};
    if (bending.before)
        frames.insert(frames.begin(), {task.neighbours.first.get(), first_range});
    if (bending.after)
        frames.push_back({task.neighbours.second.get(), second_range});

    Readback is_cut;
    if (task.is_copy) {
        const RangedFrame shown =
            task.share == 0 ? RangedFrame{&first, first_range} : RangedFrame{&second, second_range};
        result.timing = lane->time(task.outputs.timing, [&] {
            const imaging::Picture& picture = shown.frame->stretched(shown.range, true);
            gpu::Dispatcher gpu = lane->start_run();
            order.fill(gpu, result.picture, picture.texture, result.range);
        });
    } else {
        const bool is_grey = first.layout == PixelLayout::grey && second.layout == PixelLayout::grey;
        const auto picture = lane->texture(is_grey ? GL_R32F : GL_RGBA32F, first.size);
        std::size_t position = 0;
        result.timing = lane->time(task.outputs.timing, [&] {
            position = lane->hold(frames, task.options) + (bending.before ? 1 : 0);
            lane->interpolator->render(position, static_cast<float>(task.share), bending, picture);
        });
        gpu::Dispatcher gpu = lane->start_run();
        order.fill(gpu, result.picture, picture, result.range);
        is_cut = lane->read_back(gpu, order, lane->interpolator->verdict_after(position));
    }
    // Integers at full range end at the white that was given, and the frames may not.
    std::vector<RangedFrame> at_risk;
    for (const RangedFrame& each : {RangedFrame{&first, first_range}, {&second, second_range}})
        if (!keeps_range && format <= SampleFormat::u16 && each.frame->range &&
            each.range != imaging::nominal_range(each.frame->format))
            at_risk.emplace_back(each).frame->request_exposure(order);
    order.last_fence.emplace();
    co_yield fence_if(true);

    if (!task.is_copy && is_cut.values[0] > 0)
        result.findings.emplace_back(cut_finding()).text += ", so the nearer one is repeated";
    const auto clipped = std::ranges::find_if(
        at_risk, [](const RangedFrame& each) { return each.frame->exposure().exceeds(each.range.white); });
    if (clipped != at_risk.end())
        result.findings.push_back(
            {Finding::Code::clipped,
             true,
             concat("samples above the white at ", clipped->range.white, " are clipped"),
             {{"white", clipped->range.white}}});
}

Claim<InterpolationResult> order_picture(Submission& submission,
                                         const std::shared_ptr<InterpolationLane>& lane,
                                         InterpolationTask task, const Destination& into) {
    return submission.order<InterpolationResult>([&](Order<InterpolationResult>& order) {
        task.frames.validate();
        const imaging::Packing packing = packing_of(task);
        order.outlets = submission.outlets(packing.array_size(task.frames.first->size),
                                           {{order.result.picture, "picture", true, packing, into}});
        return render_between(lane, std::move(task), order);
    });
}

} // namespace
} // namespace engine

InterpolationResult Engine::interpolate(const InterpolationPair& pair, const FlowOptions& options,
                                        const InterpolationOutputs& outputs) const {
    return std::move(interpolate_batch({&pair, 1}, options, outputs).front());
}

std::vector<InterpolationResult> Engine::interpolate_batch(std::span<const InterpolationPair> pairs,
                                                           const FlowOptions& options,
                                                           const InterpolationOutputs& outputs) const {
    using namespace engine;
    Core& core = *Core::of(*this);
    options.validate();
    for (const InterpolationPair& pair : pairs)
        require_range("the time", pair.time, 0.0, 1.0);
    const auto lane = core.shared_lane<InterpolationLane>();
    return run_batch<
        InterpolationResult>(core, lane, pairs, [&](Submission& submission, const InterpolationPair& pair) {
        FramePair frames{submission.upload(pair.first, chroma_for(outputs)),
                         submission.upload(pair.second, chroma_for(outputs))};
        return order_picture(submission, lane, {options, outputs, std::move(frames), pair.time}, pair.into);
    });
}

struct InterpolationStream::State : engine::Stream<InterpolationResult, engine::InterpolationLane> {
    using Stream::Stream;

    /// Null unless it is held.
    std::shared_ptr<engine::Frame> frame(std::size_t number) const {
        const std::size_t oldest = submitted - frames.size();
        return number >= oldest && number < submitted ? frames[number - oldest] : nullptr;
    }

    /// The far frame of the interval `other`, if that is held and lasts about as long as `interval`.
    std::shared_ptr<engine::Frame> neighbour(std::size_t interval, std::size_t other) const {
        constexpr double tolerance = 0.1;
        const auto length = [&](std::size_t number) {
            const std::size_t index = number + times.size() - submitted;
            return times[index + 1] - times[index];
        };
        if (!frame(other) || !frame(other + 1) ||
            std::abs(length(other) - length(interval)) > tolerance * length(interval))
            return nullptr;
        return frame(other < interval ? other : other + 1);
    }

    FlowOptions options;
    InterpolationOutputs outputs;
    bool curved = false;
    std::deque<std::shared_ptr<engine::Frame>> frames;
    std::deque<double> times;
    std::size_t submitted = 0;
    /// Of the last frame submitted.
    std::shared_ptr<engine::Ticket> arrival = std::make_shared<engine::Ticket>();
};

InterpolationStream::InterpolationStream(const Engine& engine, const FlowOptions& options,
                                         const InterpolationOutputs& outputs, bool curved)
    : state_(std::make_unique<State>(engine)) {
    options.validate();
    state_->options = options;
    state_->outputs = outputs;
    state_->curved = curved;
}

InterpolationStream::InterpolationStream(InterpolationStream&&) noexcept = default;
InterpolationStream& InterpolationStream::operator=(InterpolationStream&&) noexcept = default;
InterpolationStream::~InterpolationStream() = default;

InterpolationStream::State& InterpolationStream::state() const {
    if (!state_)
        refuse("this InterpolationStream has been moved from");
    return *state_;
}

void InterpolationStream::submit(const FrameView& frame, std::optional<double> time) {
    State& self = state();
    const auto turn = self.take_turn();
    // Frames that are never rendered must not pile up in mapped memory either.
    self.core->wait(*self.arrival);
    engine::Submission submission(*self.core, self.lane);
    self.arrival =
        self.frames.emplace_back(submission.upload(frame, engine::chroma_for(self.outputs)))->arrival;
    self.times.push_back(time.value_or(static_cast<double>(self.submitted)));
    submission.send();
    ++self.submitted;
    if (self.frames.size() > video::Interpolator::frames_held) {
        self.frames.pop_front();
        self.times.pop_front();
    }
}

void InterpolationStream::render(std::size_t frame, double share, const Destination& into) {
    State& self = state();
    const auto turn = self.take_turn();
    require_range("the share", share, 0.0, 1.0);
    engine::InterpolationTask task{
        self.options, self.outputs, {self.frame(frame), self.frame(frame + 1)}, share};
    if (share == 0 && !task.frames.second)
        task.frames.second = task.frames.first;
    if (!task.frames.first || !task.frames.second)
        refuse("frame ", frame, " and the next are not both held: ", self.submitted,
               " have been submitted, and the last ", video::Interpolator::frames_held, " are held");
    task.is_copy = (share == 0 || share == 1) && task.frames.first->layout == task.frames.second->layout;
    if (self.curved && !task.is_copy)
        task.neighbours = {frame > 0 ? self.neighbour(frame, frame - 1) : nullptr,
                           self.neighbour(frame, frame + 1)};
    self.make_room();
    engine::Submission submission(*self.core, self.lane);
    auto claim = engine::order_picture(submission, self.lane, std::move(task), into);
    self.add(std::move(submission), std::move(claim));
}

void InterpolationStream::restart() {
    const auto turn = state().take_turn();
    state().frames.clear();
    state().times.clear();
    state().submitted = 0;
}

std::size_t InterpolationStream::pending() const {
    return state().pending();
}

std::optional<InterpolationResult> InterpolationStream::collect() {
    return state().collect();
}

} // namespace parallax
