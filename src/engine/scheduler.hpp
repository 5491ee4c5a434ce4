// Takes the jobs of one context through their steps.
#pragma once

#include "engine/job.hpp"

#include <list>

namespace parallax::engine {

class Lane;

struct QueuedJob {
    std::shared_ptr<Ticket> ticket;
    Job job;
    /// The jobs of a lane yield at the same places, and take each step in the order that they were queued. So
    /// no result depends on timing. Null for a job that needs no order.
    const Lane* lane = nullptr;
    std::promise<void> done;
    int steps_taken = 0;
    Pause pause;
};

class Scheduler {
public:
    void adopt(std::list<QueuedJob>& jobs) { jobs_.splice(jobs_.end(), jobs); }
    bool is_idle() const { return jobs_.empty(); }
    /// Takes every step that can be taken now. If there is none, waits briefly for the GPU.
    void advance();

    /// On any thread. Throws if the context is lost.
    void require_context() const {
        if (is_lost_)
            throw Error(Error::Kind::context, loss_);
    }

private:
    using Position = std::list<QueuedJob>::iterator;

    bool has_turn(Position job);
    /// Returns whether the GPU has done all that the job asked of it.
    bool run(Position job);
    /// Returns whether `action` succeeded. Otherwise the job has failed.
    template <class Action>
    bool attempt(QueuedJob& job, Action action);

    std::list<QueuedJob> jobs_;
    bool has_progressed_ = false;
    std::atomic<bool> is_lost_ = false;
    std::string loss_;
};

} // namespace parallax::engine
