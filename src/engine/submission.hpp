// Turning the arguments of one call, batch or `submit` into jobs, on the caller's thread.
#pragma once

#include "engine/frame.hpp"
#include "engine/outlet.hpp"

namespace parallax::engine {

/// The caller's hold on an order. Dropping it abandons the work.
template <class Result>
using Claim = std::shared_ptr<Order<Result>>;

/// A bad argument does not throw here. It fails the orders that depend on it, so that a stream can go on.
class Submission {
public:
    Submission(Core& core, std::shared_ptr<Lane> lane) : core_(core), lane_(std::move(lane)) {}

    /// Host memory has been read on return, unless it is borrowed. The GPU starts on it at once.
    std::shared_ptr<Frame> upload(const FrameView& view, imaging::Chroma chroma);

    /// `plan` checks its arguments, adds the order's outlets, and returns the job.
    template <class Result, class Plan>
    Claim<Result> order(Plan plan) {
        const auto order = std::make_shared<Order<Result>>();
        try {
            queue(order, plan(*order), lane_.get());
        } catch (const Error& error) {
            order->failure = error;
        }
        return {order.get(), [order](Ticket* ticket) { ticket->abandoned = true; }};
    }

    struct Output {
        ResultArray& array;
        std::string_view name;
        bool wanted;
        imaging::Packing packing;
        const Destination& destination;
    };
    std::vector<Outlet> outlets(Size size, std::initializer_list<Output> outputs);

    /// After the last upload and order. CUDA memory has been read, in its stream's order, on return.
    void send();

    /// After all the orders have been delivered: writes the destinations in CUDA memory.
    void complete();

private:
    void take(const std::shared_ptr<Frame>& frame, const FrameView& view, imaging::Chroma chroma);
    const std::shared_ptr<cuda::Handover>& handover_on(CudaStream stream);
    void queue(std::shared_ptr<Ticket> ticket, Job job, const Lane* lane);

    Core& core_;
    std::shared_ptr<Lane> lane_;
    std::shared_ptr<cuda::Handover> handover_;
    bool returns_to_cuda_ = false;
    /// Those that wait for the handover to begin.
    std::list<QueuedJob> jobs_;
};

} // namespace parallax::engine
