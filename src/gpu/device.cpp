#include <parallax/device.hpp>

#include "gpu/context.hpp"

namespace parallax {

Device::Device(const DeviceOptions& options) : context_(std::make_shared<gpu::Context>(options)) {}

const DeviceInfo& Device::info() const {
    return context_->capabilities;
}

void Device::set_timing(TimingDetail detail) {
    context_->timer.set_detail(detail);
}

std::vector<Timing> Device::collect_timings() {
    context_->id.require_current();
    return context_->timer.collect();
}

void Device::finish() {
    context_->id.require_current();
    glFinish();
}

} // namespace parallax
