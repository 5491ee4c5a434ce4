#include "engine/outlet.hpp"

#include <cstring>

namespace parallax::engine {

Outlet::Outlet(ResultArray& array, std::string_view name, Size size, const imaging::Packing& packing,
               const Destination& destination, gpu::Staging& staging,
               std::shared_ptr<cuda::Handover> handover)
    : array_(&array), packing_(packing), destination_(destination), staging_(&staging),
      handover_(std::move(handover)) {
    array = {nullptr, size, packing.channels, packing.format, packing.planar};
    if (!destination_.data)
        return;
    std::size_t& stride = destination_.row_stride;
    stride = stride == 0 ? row_bytes() : stride;
    if (stride < row_bytes())
        refuse("the destination of the ", name, " has rows ", stride, " bytes apart, and a row takes ",
               row_bytes());
    if (destination_.bytes < row_bytes() || (destination_.bytes - row_bytes()) / stride < rows() - 1)
        refuse("the destination of the ", name, " has ", destination_.bytes, " bytes, too few for ", rows(),
               " rows of ", stride);
    if (handover_)
        handover_offset_ = handover_->reserve(packing_.bytes(size));
}

std::size_t Outlet::rows() const {
    return static_cast<std::size_t>(array_->size.height) * (packing_.planar ? packing_.channels : 1);
}

std::size_t Outlet::row_bytes() const {
    return array_->size.area() * packing_.channels * bytes_of(packing_.format) / rows();
}

void Outlet::fill(gpu::Dispatcher& gpu, const gl::TextureRef& texture, std::optional<ValueRange> range) {
    const std::size_t bytes = packing_.bytes(array_->size);
    packing_.range = range.value_or(packing_.range);
    if (!handover_)
        block_ = staging_->lease(bytes);
    imaging::pack(gpu, texture, packing_,
                  handover_ ? handover_->buffer().range(handover_offset_, bytes) : block_->buffer());
}

void Outlet::keep(Core& core) {
    if (block_)
        kept_ = core.keep(std::move(block_), rows() * row_bytes());
}

void Outlet::deliver(Core& core) {
    if (handover_)
        return handover_->add_output(handover_offset_, rows(), row_bytes(), destination_);
    if (!destination_.data) {
        keep(core);
        array_->memory = std::move(kept_);
        return;
    }
    const std::byte* const source = block_ ? block_->memory() : kept_.get();
    auto* const target = static_cast<std::byte*>(destination_.data);
    const std::size_t bytes = row_bytes();
    core.copy_threads().for_rows(rows(), bytes, [&](std::size_t first, std::size_t end) {
        for (std::size_t row = first; row < end; ++row)
            std::memcpy(target + row * destination_.row_stride, source + row * bytes, bytes);
    });
}

} // namespace parallax::engine
