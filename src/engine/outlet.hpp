// The way from a result's texture to the caller.
#pragma once

#include "engine/core.hpp"
#include "imaging/pack.hpp"

namespace parallax::engine {

class Outlet {
public:
    /// Describes the result in `array`, and refuses a destination that cannot hold it. One in CUDA memory
    /// needs the handover.
    Outlet(ResultArray& array, std::string_view name, Size size, const imaging::Packing& packing,
           const Destination& destination, gpu::Staging& staging, std::shared_ptr<cuda::Handover> handover);

    bool leads_to(const ResultArray& array) const { return &array == array_; }

    /// On the engine's thread. `range` replaces the packing's.
    void fill(gpu::Dispatcher& gpu, const gl::TextureRef& texture, std::optional<ValueRange> range);

    /// Once the job is done: makes the samples fit to be held for long.
    void keep(Core& core);
    /// Puts them in the array or the destination, or leaves the copy to the handover.
    void deliver(Core& core);

private:
    std::size_t rows() const;
    std::size_t row_bytes() const;

    ResultArray* array_;
    imaging::Packing packing_;
    Destination destination_;
    gpu::Staging* staging_;
    /// The samples are in one of these three.
    std::shared_ptr<cuda::Handover> handover_;
    gpu::Staging::Lease block_;
    std::shared_ptr<std::byte> kept_;
    std::size_t handover_offset_ = 0;
};

/// A job that gives a result.
template <class Result>
struct Order : Ticket {
    /// Does nothing for an array that was not asked for.
    void fill(gpu::Dispatcher& gpu, const ResultArray& array, const gl::TextureRef& texture,
              std::optional<ValueRange> range = {}) {
        for (Outlet& outlet : outlets)
            if (outlet.leads_to(array))
                outlet.fill(gpu, texture, range);
    }

    /// Once it is done.
    Result deliver(Core& core) {
        if (failure)
            throw Error(*failure);
        for (Outlet& outlet : outlets)
            outlet.deliver(core);
        return std::move(result);
    }

    Result result;
    std::vector<Outlet> outlets;
};

} // namespace parallax::engine
