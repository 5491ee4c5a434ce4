// Frames in ordinary memory.
#include "c/calls.hpp"

#include <parallax/engine.hpp>

struct parallax_engine {
    parallax::Engine engine;
    parallax_finding_callback on_finding;
    void* user;
};

namespace parallax::c {
namespace {

// The header's numbers are those of the library's enums, and neither may change.
static_assert(PARALLAX_BGRA == static_cast<int>(PixelLayout::bgra) &&
              PARALLAX_YUV420 == static_cast<int>(PixelLayout::yuv) &&
              PARALLAX_F64 == static_cast<int>(SampleFormat::f64) &&
              PARALLAX_BT2020 == static_cast<int>(YuvFormat::Matrix::bt2020));

std::optional<std::ptrdiff_t> unless_zero(std::ptrdiff_t stride) {
    return stride == 0 ? std::nullopt : std::optional(stride);
}

FrameView frame_view(const parallax_frame* pointer, const char* name) {
    const parallax_frame& frame = required(pointer, name);
    if (frame.struct_size != sizeof frame)
        refuse(name, "'s struct_size must be sizeof(parallax_frame), ", sizeof frame, ", not ",
               frame.struct_size);
    require_range<int>(std::string(name) + "'s layout", frame.layout, PARALLAX_GREY, PARALLAX_YUV420);
    require_range<int>(std::string(name) + "'s format", frame.format, PARALLAX_U8, PARALLAX_F64);
    if (!frame.data)
        refuse(name, "'s data is null");
    const bool is_yuv = frame.layout >= PARALLAX_NV12;
    const int channels = is_yuv || frame.layout == PARALLAX_GREY ? 1 : frame.layout < PARALLAX_RGBA ? 3 : 4;
    const auto row_bytes = static_cast<std::ptrdiff_t>(bytes_of(static_cast<SampleFormat>(frame.format))) *
                           channels * frame.width;
    if (frame.row_stride != 0 && frame.row_stride > -row_bytes && frame.row_stride < row_bytes)
        refuse(name, "'s row_stride is ", frame.row_stride, ", but it counts bytes, and a row has ",
               row_bytes);
    if (!is_yuv && (frame.matrix != 0 || frame.full_range || frame.bits || frame.u || frame.v ||
                    frame.chroma_row_stride))
        refuse(name, " is not YUV, so its members for YUV must be 0");
    const bool has_range = frame.black != 0 || frame.white != 0;
    return {.data = frame.data,
            .size = {frame.width, frame.height},
            .layout = static_cast<PixelLayout>(frame.layout),
            .format = static_cast<SampleFormat>(frame.format),
            .strides = {.row = unless_zero(frame.row_stride)},
            .range = has_range ? std::optional(ValueRange{frame.black, frame.white}) : std::nullopt,
            .yuv = {.matrix = static_cast<YuvFormat::Matrix>(frame.matrix),
                    .full_range = frame.full_range != 0,
                    .bits = frame.bits,
                    .u = frame.u,
                    .v = frame.v,
                    .chroma_row_stride = unless_zero(frame.chroma_row_stride)}};
}

Destination into(const parallax_buffer* pointer, const char* name) {
    const parallax_buffer& buffer = required(pointer, name);
    if (!buffer.data)
        refuse(name, "'s data is null");
    return {buffer.data, buffer.bytes, buffer.row_stride};
}

Destination into_if_given(const parallax_buffer* buffer, const char* name) {
    return buffer ? into(buffer, name) : Destination();
}

void tell(const parallax_engine& engine, const Finding& finding) {
    std::vector<const char*> names;
    std::vector<double> numbers;
    for (const auto& [name, number] : finding.numbers) {
        names.push_back(name.c_str());
        numbers.push_back(number);
    }
    const parallax_finding told{name_of(finding.code), finding.text.c_str(), finding.warning,
                                names.size(),          names.data(),         numbers.data()};
    engine.on_finding(&told, engine.user);
}

/// `call` takes the Engine and returns a result.
template <class Call>
parallax_status run(const parallax_engine* pointer, Call call) {
    return status_of([&] {
        const parallax_engine& engine = required(pointer, "engine");
        const auto result = call(engine.engine);
        if (engine.on_finding)
            for (const Finding& finding : result.findings)
                tell(engine, finding);
    });
}

} // namespace
} // namespace parallax::c

using namespace parallax;

parallax_status parallax_engine_create(int32_t device, parallax_finding_callback on_finding, void* user,
                                       parallax_engine** engine) {
    return c::create(engine, [&] {
        return new parallax_engine{Engine({.device = device}), on_finding, user};
    });
}

void parallax_engine_destroy(parallax_engine* engine) {
    delete engine;
}

parallax_status parallax_flow(parallax_engine* engine, const parallax_options* options,
                              const parallax_frame* first, const parallax_frame* second,
                              const parallax_buffer* flow, const parallax_buffer* backward,
                              const parallax_buffer* confidence) {
    return c::run(engine, [&](const Engine& running) {
        const FlowPair pair{.first = c::frame_view(first, "first"),
                            .second = c::frame_view(second, "second"),
                            .into = {c::into(flow, "flow"), c::into_if_given(backward, "backward"),
                                     c::into_if_given(confidence, "confidence")}};
        return running.flow(pair, c::options_of<FlowOptions>(options),
                            {.backward = backward != nullptr, .confidence = confidence != nullptr});
    });
}

parallax_status parallax_stereo(parallax_engine* engine, const parallax_options* options,
                                const parallax_frame* left, const parallax_frame* right,
                                const parallax_buffer* disparity, const parallax_buffer* confidence) {
    return c::run(engine, [&](const Engine& running) {
        const StereoPair pair{c::frame_view(left, "left"),
                              c::frame_view(right, "right"),
                              {c::into(disparity, "disparity"), c::into_if_given(confidence, "confidence")}};
        return running.stereo(pair, c::options_of<StereoOptions>(options),
                              {.confidence = confidence != nullptr});
    });
}

parallax_status parallax_interpolate(parallax_engine* engine, const parallax_options* options,
                                     const parallax_frame* first, const parallax_frame* second, double time,
                                     const parallax_buffer* picture) {
    return c::run(engine, [&](const Engine& running) {
        const InterpolationPair pair{c::frame_view(first, "first"), c::frame_view(second, "second"), time,
                                     c::into(picture, "picture")};
        // A buffer could not tell its caller what it had been given instead.
        if (pair.first.layout != pair.second.layout || pair.first.format != pair.second.format)
            refuse("first and second must have one layout and format");
        return running.interpolate(pair, c::options_of<FlowOptions>(options));
    });
}
