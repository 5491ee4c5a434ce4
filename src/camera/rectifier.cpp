#include <parallax/camera.hpp>

#include "camera/warps.hpp"
#include "core/samples.hpp"
#include "imaging/picture_target.hpp"

namespace parallax {

struct Rectifier::State {
    Device device;
    Size raw_size;
    Texture map;
    gpu::Pool pool;
};

Rectifier::Rectifier(Device& device, const RectifiedCamera& camera, Size raw_size, Size rectified_size)
    : state_(std::make_unique<State>(
          State{device, raw_size, device.upload(rectification_map(camera, rectified_size))})) {}

Rectifier::Rectifier(Rectifier&&) noexcept = default;
Rectifier& Rectifier::operator=(Rectifier&&) noexcept = default;
Rectifier::~Rectifier() = default;

Rectifier::State& Rectifier::state() const {
    if (!state_)
        refuse("this Rectifier has been moved from");
    return *state_;
}

void Rectifier::run(TextureView raw, TextureView target) {
    gpu::require_current(state().device);
    const imaging::Input input = imaging::inspect_input(raw, "the raw picture");
    if (input.size != state().raw_size)
        refuse("the calibration is for pictures of ", state().raw_size, ", not ", input.size);
    const gl::TextureRef map = gpu::inspect_texture(state().map, "the map");
    const gl::TextureRef checked = imaging::inspect_picture_target(target, map.size);
    gpu::require_distinct({target}, {raw});

    gpu::Dispatcher gpu(*gpu::Context::of(state().device), state().pool, {"rectification total"});
    const gpu::Output output(gpu, checked);
    camera::remap(gpu, input, map, output);
    output.deliver(gpu);
}

Image Rectifier::run(const Image& raw) {
    Device& device = state().device;
    const Texture target = device.create_texture(state().map.size(), raw.channels() == 1 ? 1 : 4, raw.type());
    run(device.upload(raw), target);
    return without_alpha(device.download(target));
}

} // namespace parallax
