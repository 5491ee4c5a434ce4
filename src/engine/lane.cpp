#include "engine/lane.hpp"

#include "core/arithmetic.hpp"
#include "imaging/pack.hpp"

namespace parallax::engine {

void Lane::expect(Size size) {
    if (std::exchange(size_, size) != size)
        pool_.release();
}

Readback Lane::make_readback(Ticket& ticket, std::size_t floats) const {
    const std::size_t bytes = round_up(floats * sizeof(float), gl::BufferRef::alignment);
    const gpu::Staging::Lease& block = ticket.blocks.emplace_back(gpu.staging.lease(bytes));
    return {
        block->buffer().range(0, bytes), {reinterpret_cast<const float*>(block->memory()), floats}, block};
}

Readback Lane::read_back(gpu::Dispatcher& run, Ticket& ticket, const gl::TextureRef& texture) const {
    Readback readback = make_readback(ticket, texture.size.area());
    imaging::pack(run, texture, {}, readback.buffer);
    return readback;
}

std::optional<Timing> Lane::time(TimingDetail detail, const std::function<void()>& work) const {
    if (detail == TimingDetail::off) {
        work();
        return std::nullopt;
    }
    gpu::Timer& timer = context().timer;
    const auto stop = [&] {
        timer.set_detail(TimingDetail::off);
        gl::Fence().wait();
        return timer.collect();
    };
    timer.set_detail(detail);
    try {
        timer.wait_if_timing();
        work();
    } catch (...) {
        stop();
        throw;
    }
    Timing total{"total", 0, stop()};
    for (const Timing& run : total.children)
        total.milliseconds += run.milliseconds;
    return total.children.size() == 1 ? total.children.front() : total;
}

} // namespace parallax::engine
