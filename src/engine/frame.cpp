#include "engine/frame.hpp"

namespace parallax::engine {
namespace {

using imaging::nominal_range;

std::uint64_t next_id() {
    static std::atomic<std::uint64_t> last = 0;
    return ++last;
}

/// Whether the frame's samples have to be looked at. Two 8-bit frames are at full range, however dark.
bool needs_exposure(const Frame& frame, const Frame& other) {
    return !frame.range &&
           (frame.format != SampleFormat::u8 || (!other.range && other.format != SampleFormat::u8));
}

ValueRange range_beside(Frame& frame, Frame& other) {
    if (!needs_exposure(frame, other))
        return frame.range.value_or(nominal_range(frame.format));
    return choose_ranges(frame.exposure(), (other.range ? frame : other).exposure()).first;
}

Finding stretch_finding(ValueRange first, ValueRange second) {
    const bool from_zero = first.black == 0 && second.black == 0;
    const auto spell = [&](ValueRange range) {
        return from_zero ? concat(range.white) : concat(range.black, " to ", range.white);
    };
    Finding finding{
        .code = Finding::Code::stretched,
        .text = concat(from_zero ? "white" : "the value range", " is taken to be ", spell(first),
                       first == second ? "" : " in the first frame and " + spell(second) + " in the second"),
        .numbers = {{"first_white", first.white}, {"second_white", second.white}}};
    if (!from_zero)
        finding.numbers.insert({{"first_black", first.black}, {"second_black", second.black}});
    return finding;
}

} // namespace

Frame::Frame(std::shared_ptr<Lane> lane, const FrameView& view)
    : size(view.size), layout(view.layout), format(view.format), range(view.range), lane_(std::move(lane)),
      id_(next_id()) {
    if (imaging::is_yuv(layout)) {
        layout = view.yuv.subsampling == Size() ? PixelLayout::grey : PixelLayout::rgb;
        range = nominal_range(format);
    }
}

void Frame::unpack(const gl::BufferRef& buffer, const imaging::FrameLayout& samples) {
    lane_->expect(size);
    gpu::Dispatcher gpu = lane_->start_run();
    picture_ = imaging::unpack(gpu, buffer, samples);
}

const imaging::Picture& Frame::picture() const {
    if (const std::optional<Error>& failure = refusal ? refusal : arrival->failure)
        throw Error(failure->kind(), failure->what());
    return picture_;
}

const imaging::Picture& Frame::stretched(ValueRange wanted, bool as_floats) {
    if (wanted == nominal_range(format))
        return picture();
    if (stretched_range_ != wanted) {
        gpu::Dispatcher gpu = lane_->start_run();
        const bool floats = as_floats || format > SampleFormat::u16;
        stretched_ = imaging::stretch(gpu, picture(), wanted, floats ? SampleFormat::f32 : SampleFormat::u16);
        stretched_range_ = wanted;
    }
    return stretched_;
}

bool Frame::request_exposure(Ticket& ticket, const gl::TextureRef& mask) {
    if (!exposure_ && !picked_) {
        Readback picked = lane_->make_readback(ticket, imaging::picked_count(picture()));
        gpu::Dispatcher gpu = lane_->start_run();
        imaging::pick_samples(gpu, picture(), picked.buffer, mask);
        picked_ = std::move(picked);
    }
    return !exposure_;
}

const Exposure& Frame::exposure() {
    if (!exposure_) {
        const std::span<const float> samples = picked_.value().values;
        exposure_.emplace(std::vector(samples.begin(), samples.end()), nominal_range(format).white);
        picked_.reset();
    }
    return *exposure_;
}

void FramePair::validate() const {
    for (const Frame* frame : {first.get(), second.get()}) {
        if (frame->refusal)
            throw Error(frame->refusal->kind(), frame->refusal->what());
        if (frame->layout == PixelLayout::vectors)
            refuse("a frame must be grey or colour, not vectors");
    }
    if (first->size != second->size)
        refuse("the two frames differ in size: ", first->size, " and ", second->size);
}

bool FramePair::request_ranges(Ticket& ticket, const FramePair& masks) const {
    // The first frame's mask is the best guess at where its content is in the second.
    const gl::TextureRef second_mask = texture_of(masks.second ? masks.second : masks.first);
    const bool for_first =
        needs_exposure(*first, *second) && first->request_exposure(ticket, texture_of(masks.first));
    const bool for_second = needs_exposure(*second, *first) && second->request_exposure(ticket, second_mask);
    return for_first || for_second;
}

std::pair<ValueRange, ValueRange> FramePair::ranges(Lane& lane, Report& report) const {
    const std::pair found{range_beside(*first, *second), range_beside(*second, *first)};
    const auto is_stretched = [](const Frame& frame, ValueRange range) {
        return !frame.range && range != nominal_range(frame.format);
    };
    const bool is_news = std::exchange(lane.reported_ranges, found) != found || !lane.is_stream;
    if (is_news && (is_stretched(*first, found.first) || is_stretched(*second, found.second)))
        report.findings.push_back(stretch_finding(found.first, found.second));
    return found;
}

gl::TextureRef texture_of(const std::shared_ptr<Frame>& frame) {
    return frame ? gl::TextureRef(frame->picture().texture) : gl::TextureRef();
}

std::optional<FrameView> alpha_of(const FrameView& view) {
    if (imaging::channels_of(view.layout) != 4 || !view.data)
        return std::nullopt;
    const auto sample = static_cast<std::ptrdiff_t>(bytes_of(view.format));
    const std::ptrdiff_t pixel = view.strides.pixel.value_or(4 * sample);
    return FrameView{.data =
                         static_cast<const std::byte*>(view.data) + 3 * view.strides.channel.value_or(sample),
                     .size = view.size,
                     .format = view.format,
                     .strides = {view.strides.row.value_or(std::abs(pixel) * view.size.width), pixel},
                     .cuda = view.cuda};
}

Finding cut_finding() {
    return {.code = Finding::Code::cut,
            .warning = true,
            .text = "the two frames look unrelated, as at a scene cut"};
}

} // namespace parallax::engine
