// Waiting for results: those of a batch, and those of a stream.
#pragma once

#include "engine/submission.hpp"

#include <deque>

namespace parallax::engine {

/// `order_pair(submission, pair)` returns a Claim.
template <class Result, class Pair, class OrderPair>
std::vector<Result> run_batch(Core& core, const std::shared_ptr<Lane>& lane, std::span<const Pair> pairs,
                              OrderPair order_pair) {
    // Enough to share the cost of a handover, and few enough to bound the memory under way.
    constexpr std::size_t pairs_at_once = 8;
    std::vector<Result> results;
    for (std::size_t first = 0; first < pairs.size(); first += pairs_at_once) {
        Submission submission(core, lane);
        std::vector<Claim<Result>> claims;
        for (const Pair& pair : pairs.subspan(first, std::min(pairs_at_once, pairs.size() - first)))
            claims.push_back(order_pair(submission, pair));
        submission.send();
        for (const Claim<Result>& claim : claims) {
            core.wait(*claim);
            results.push_back(claim->deliver(core));
        }
        submission.complete();
    }
    return results;
}

/// What every stream has: a lane of its own, and the results that are still to be collected.
template <class Result, class LaneKind>
class Stream {
public:
    explicit Stream(const Engine& engine)
        : core(Core::of(engine)), lane(core->thread.make<LaneKind>(core->thread.gpu(), true)) {}

    /// For whatever adds to the stream, or restarts it.
    std::unique_lock<std::mutex> take_turn() {
        core->thread.require_usable();
        return std::unique_lock(turn_);
    }

    /// Waits until one more may be in flight.
    void make_room() {
        const auto depth = static_cast<std::size_t>(core->options.frames_in_flight);
        std::unique_lock lock(mutex_);
        if (pending_.size() < depth)
            return;
        const std::size_t number = collected_ + pending_.size() - depth;
        if (!wait_for(number, lock) || pending_[number - collected_].claim->failure)
            return;
        // Results that are not collected must not pile up in mapped memory.
        for (Outlet& outlet : pending_[number - collected_].claim->outlets)
            outlet.keep(*core);
    }

    void add(Submission submission, Claim<Result> claim) {
        submission.send();
        const std::lock_guard lock(mutex_);
        pending_.push_back({std::move(submission), std::move(claim)});
    }

    std::size_t pending() const {
        core->thread.require_same_process();
        const std::lock_guard lock(mutex_);
        return pending_.size();
    }

    std::optional<Result> collect() {
        core->thread.require_same_process();
        std::unique_lock lock(mutex_);
        while (!pending_.empty() && !wait_for(collected_, lock)) {
        }
        if (pending_.empty())
            return std::nullopt;
        Pending oldest = std::move(pending_.front());
        pending_.pop_front();
        ++collected_;
        lock.unlock();
        Result result = oldest.claim->deliver(*core);
        oldest.submission.complete();
        return result;
    }

    const std::shared_ptr<Core> core;
    const std::shared_ptr<LaneKind> lane;

private:
    struct Pending {
        Submission submission;
        Claim<Result> claim;
    };

    /// Returns false if another thread has collected that result meanwhile.
    bool wait_for(std::size_t number, std::unique_lock<std::mutex>& lock) {
        const Claim<Result> claim = pending_[number - collected_].claim;
        lock.unlock();
        core->wait(*claim);
        lock.lock();
        return number >= collected_;
    }

    std::mutex turn_;
    mutable std::mutex mutex_;
    std::deque<Pending> pending_;
    std::size_t collected_ = 0;
};

} // namespace parallax::engine
