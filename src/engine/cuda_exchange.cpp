#include "engine/cuda_exchange.hpp"

#include "core/arithmetic.hpp"
#include "core/fail.hpp"

#include <algorithm>

namespace parallax::cuda {

/// It stays with CUDA between two handovers, which saves half of the passes.
class Exchange {
public:
    explicit Exchange(std::size_t bytes) : buffer_(bytes) {
        constexpr unsigned without_timing = 2;
        Handle handle = nullptr;
        driver().create_event(&handle, without_timing);
        last_use_.reset(handle);
        driver().register_buffer(&handle, buffer().id, 0);
        resource_.reset(handle);
    }
    Exchange(const Exchange&) = delete;
    Exchange& operator=(const Exchange&) = delete;
    ~Exchange() {
        driver().finish_event.unchecked(last_use_.get());
        if (Handle resource = resource_.get(); is_with_cuda_)
            driver().unmap.unchecked(1, &resource, nullptr);
    }

    gl::BufferRef buffer() const { return buffer_.ref(); }

    /// For work on this stream, which then follows all earlier use by OpenGL or by another stream.
    Address give_to_cuda(Handle stream) {
        Handle resource = resource_.get();
        if (is_with_cuda_)
            driver().wait_for_event(stream, last_use_.get(), 0);
        else
            driver().map(1, &resource, stream);
        is_with_cuda_ = true;
        Address address = 0;
        std::size_t bytes = 0;
        driver().get_address(&address, &bytes, resource);
        return address;
    }

    void give_to_opengl(Handle stream) {
        Handle resource = resource_.get();
        driver().unmap(1, &resource, stream);
        is_with_cuda_ = false;
    }

    void end_use(Handle stream) const { driver().record_event(last_use_.get(), stream); }

private:
    template <Function<Handle> Driver::*destroy>
    using Owned =
        std::unique_ptr<void, decltype([](Handle handle) { (driver().*destroy).unchecked(handle); })>;

    gl::Buffer buffer_;
    Owned<&Driver::destroy_event> last_use_;
    Owned<&Driver::unregister> resource_;
    bool is_with_cuda_ = false;
};

Exchanges::Exchanges() = default;

Exchanges::~Exchanges() {
    idle_.clear();
    if (device_)
        driver().release_context.unchecked(*device_);
}

std::unique_ptr<Exchange> Exchanges::take(int device, std::size_t bytes) {
    if (device_ != device) {
        if (driver().device_of_context() != device)
            refuse("the memory is on CUDA device ", device, ", and this engine is on another GPU");
        Handle context = nullptr;
        driver().retain_context(&context, device);
        device_ = device;
        driver().set_context(context);
    }
    const auto idle =
        std::ranges::find_if(idle_, [&](const auto& held) { return held->buffer().bytes >= bytes; });
    if (idle == idle_.end()) {
        idle_.clear();
        return std::make_unique<Exchange>(bytes);
    }
    std::unique_ptr<Exchange> exchange = std::move(*idle);
    idle_.erase(idle);
    return exchange;
}

void Exchanges::give_back(std::unique_ptr<Exchange> exchange) {
    idle_.push_back(std::move(exchange));
}

Handover::Handover(Exchanges& exchanges, CudaStream stream) : exchanges_(exchanges), stream_(stream) {
    constexpr std::uintptr_t per_thread_stream = 2;
    if (reinterpret_cast<std::uintptr_t>(stream.handle) == per_thread_stream)
        refuse("CUDA's per-thread default stream cannot be used from the engine's thread; create a stream");
}

Handover::~Handover() {
    if (exchange_)
        exchanges_.give_back(std::move(exchange_));
}

std::size_t Handover::reserve(std::size_t bytes) {
    return std::exchange(bytes_, bytes_ + round_up(bytes, gl::BufferRef::alignment));
}

std::size_t Handover::add_input(imaging::ByteRange source) {
    return inputs_.emplace_back(Input{source, reserve(source.bytes())}).offset;
}

void Handover::add_output(std::size_t offset, std::size_t rows, std::size_t row_bytes,
                          const Destination& target) {
    outputs_.push_back({{.device = offset, .row_stride = row_bytes},
                        {.device = reinterpret_cast<Address>(target.data), .row_stride = target.row_stride},
                        row_bytes,
                        rows});
}

// A buffer is kept only if all went well, since CUDA may otherwise still be copying into it.
void Handover::begin() {
    std::unique_ptr<Exchange> exchange = exchanges_.take(stream_.device, bytes_);
    const Address base = exchange->give_to_cuda(stream_.handle);
    for (const Input& input : inputs_)
        driver().copy(base + input.offset, input.source.first, input.source.bytes(), stream_.handle);
    exchange->give_to_opengl(stream_.handle);
    exchange_ = std::move(exchange);
}

gl::BufferRef Handover::buffer() const {
    return exchange_->buffer();
}

void Handover::complete() {
    std::unique_ptr<Exchange> exchange = std::move(exchange_);
    const Address base = exchange->give_to_cuda(stream_.handle);
    for (RowCopy& output : outputs_) {
        output.source.device += base;
        if (output.target.row_stride == output.row_bytes)
            driver().copy(output.target.device, output.source.device, output.rows * output.row_bytes,
                          stream_.handle);
        else
            driver().copy_rows(&output, stream_.handle);
    }
    exchange->end_use(stream_.handle);
    exchanges_.give_back(std::move(exchange));
}

} // namespace parallax::cuda
