#include <parallax/headless.hpp>

#include "core/fail.hpp"
#include "os/windowless.hpp"

namespace parallax {

std::vector<HeadlessDevice> list_headless_devices() {
    std::vector<HeadlessDevice> devices;
    os::find_context({[&](const HeadlessDevice& device) {
        devices.push_back(device);
        return false;
    }});
    return devices;
}

struct HeadlessContext::State {
    std::unique_ptr<os::WindowlessContext> context;
};

HeadlessContext::HeadlessContext(std::optional<int> device_index)
    : state_(std::make_unique<State>(State{os::open_context(device_index.value_or(0), false)})) {}

HeadlessContext::HeadlessContext(HeadlessContext&&) noexcept = default;
HeadlessContext& HeadlessContext::operator=(HeadlessContext&&) noexcept = default;
HeadlessContext::~HeadlessContext() = default;

const HeadlessContext::State& HeadlessContext::state() const {
    if (!state_)
        refuse("this HeadlessContext has been moved from");
    return *state_;
}

const HeadlessDevice& HeadlessContext::device() const {
    return state().context->device;
}

void HeadlessContext::make_current() {
    if (!state().context->make_current())
        fail(Error::Kind::context, "the context cannot be made current: another thread may be using it");
}

} // namespace parallax
