#include "engine/submission.hpp"

namespace parallax::engine {
namespace {

Job unpack_block(std::shared_ptr<Frame> frame, gl::BufferRef block, imaging::FrameLayout layout) {
    frame->unpack(block, layout);
    co_return;
}

Job unpack_handover(std::shared_ptr<Frame> frame, std::shared_ptr<cuda::Handover> handover,
                    imaging::FrameLayout layout) {
    frame->unpack(handover->buffer(), layout);
    co_return;
}

} // namespace

std::shared_ptr<Frame> Submission::upload(const FrameView& view, imaging::Chroma chroma) {
    std::shared_ptr<Frame> frame = core_.thread.make<Frame>(lane_, view);
    try {
        take(frame, view, chroma);
    } catch (const Error& error) {
        frame->refusal = error;
    }
    return frame;
}

void Submission::take(const std::shared_ptr<Frame>& frame, const FrameView& view, imaging::Chroma chroma) {
    imaging::FrameLayout layout = imaging::layout_of(view, chroma);
    if (const int longest = lane_->gpu.device.info().max_texture_size;
        std::max(view.size.width, view.size.height) > longest)
        refuse("a frame of ", view.size, " is beyond this GPU's ", longest, " pixels a side");
    const imaging::ByteRange range = layout.range();

    if (view.cuda) {
        if (!layout.is_aligned())
            refuse("samples in CUDA memory must lie at multiples of their size");
        const std::size_t offset = handover_on(*view.cuda)->add_input(range);
        layout.move_by(static_cast<std::intptr_t>(offset) - range.first);
        return queue(frame->arrival, unpack_handover(frame, handover_, std::move(layout)), nullptr);
    }

    gpu::Staging::Lease block = layout.is_aligned() ? core_.find_borrowed(range) : nullptr;
    if (block) {
        layout.move_by(-reinterpret_cast<std::intptr_t>(block->memory()));
    } else {
        const imaging::HostCopy copy(layout);
        block = core_.lease(copy.bytes());
        copy.run(core_.copy_threads(), block->memory());
        layout = copy.layout();
    }
    const gl::BufferRef buffer = block->buffer();
    frame->arrival->blocks.push_back(std::move(block));
    queue(frame->arrival, unpack_block(frame, buffer, std::move(layout)), nullptr);
}

std::vector<Outlet> Submission::outlets(Size size, std::initializer_list<Output> outputs) {
    std::vector<Outlet> outlets;
    for (const auto& [array, name, wanted, packing, destination] : outputs) {
        if (destination.data && !wanted)
            refuse("there is a destination for the ", name, ", which the outputs do not ask for");
        if (destination.cuda && wanted && !destination.data)
            refuse("the CUDA destination of the ", name, " has no data");
        if (!wanted)
            continue;
        outlets.emplace_back(array, name, size, packing, destination, lane_->gpu.staging,
                             destination.cuda ? handover_on(*destination.cuda) : nullptr);
        returns_to_cuda_ |= destination.cuda.has_value();
    }
    return outlets;
}

const std::shared_ptr<cuda::Handover>& Submission::handover_on(CudaStream stream) {
    if (!handover_)
        handover_ = core_.thread.make<cuda::Handover>(lane_->gpu.exchanges, stream);
    if (handover_->stream() != stream)
        refuse("all the CUDA memory of a call must be on one device and one stream");
    return handover_;
}

void Submission::queue(std::shared_ptr<Ticket> ticket, Job job, const Lane* lane) {
    jobs_.push_back({std::move(ticket), std::move(job), lane});
    if (!handover_)
        core_.thread.queue(jobs_);
}

void Submission::send() {
    if (jobs_.empty())
        return;
    try {
        core_.thread.call([&] { handover_->begin(); });
        core_.thread.queue(jobs_);
    } catch (const Error& error) {
        for (const QueuedJob& job : jobs_)
            job.ticket->failure = error;
        jobs_.clear();
    }
    if (!returns_to_cuda_)
        handover_.reset();
}

void Submission::complete() {
    if (returns_to_cuda_)
        core_.thread.call([&] { handover_->complete(); });
}

} // namespace parallax::engine
