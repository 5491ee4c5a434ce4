// Textures in the caller's context.
#include "c/calls.hpp"

#include <parallax/stereo.hpp>
#include <parallax/video.hpp>

#include <optional>

namespace parallax::c {

/// A pipeline, which keeps its scratch memory for as long as the options stay the same.
template <class Pipeline, class Options>
class Kept {
public:
    Pipeline& with(Device& device, const Options& options) {
        if (!pipeline_ || options != options_) {
            pipeline_.emplace(device, options);
            options_ = options;
        }
        return *pipeline_;
    }

private:
    std::optional<Pipeline> pipeline_;
    Options options_;
};

} // namespace parallax::c

using namespace parallax;

struct parallax_gl {
    Device device;
    c::Kept<FlowPipeline, FlowOptions> flow;
    c::Kept<StereoPipeline, StereoOptions> stereo;
    c::Kept<FrameInterpolator, FlowOptions> interpolator;
};

parallax_status parallax_gl_create(parallax_gl** gl) {
    return c::create(gl, [] { return new parallax_gl; });
}

void parallax_gl_destroy(parallax_gl* gl) {
    delete gl;
}

parallax_status parallax_gl_flow(parallax_gl* gl, const parallax_options* options, uint32_t first,
                                 uint32_t second, uint32_t flow, uint32_t backward, uint32_t confidence) {
    return c::status_of([&] {
        parallax_gl& own = c::required(gl, "gl");
        own.flow.with(own.device, c::options_of<FlowOptions>(options))
            .run({first}, {second}, {{flow}, {backward}, {confidence}});
    });
}

parallax_status parallax_gl_stereo(parallax_gl* gl, const parallax_options* options, uint32_t left,
                                   uint32_t right, uint32_t disparity, uint32_t confidence) {
    return c::status_of([&] {
        parallax_gl& own = c::required(gl, "gl");
        const auto chosen = c::options_of<StereoOptions>(options);
        if (chosen.automatic_range)
            refuse_option("disparities", "must be set to a number for textures");
        own.stereo.with(own.device, chosen).run({left}, {right}, {{disparity}, {confidence}});
    });
}

parallax_status parallax_gl_interpolate(parallax_gl* gl, const parallax_options* options, uint32_t first,
                                        uint32_t second, double time, uint32_t picture) {
    return c::status_of([&] {
        parallax_gl& own = c::required(gl, "gl");
        FrameInterpolator& interpolator =
            own.interpolator.with(own.device, c::options_of<FlowOptions>(options));
        interpolator.restart();
        interpolator.push({first});
        interpolator.push({second});
        interpolator.render(time, {picture});
    });
}
