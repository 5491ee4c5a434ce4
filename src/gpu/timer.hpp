// A tree of GPU times from timestamp queries.
#pragma once

#include "gl/query.hpp"

#include <parallax/image.hpp>
#include <parallax/timing.hpp>

#include <deque>
#include <optional>
#include <vector>

namespace parallax::gpu {

/// A node's name, kept in parts so that an untimed run formats nothing: "level 2 (480x270)".
struct Label {
    const char* text;
    std::optional<int> number;
    std::optional<Size> size;
};

class Timer {
public:
    /// Times the GPU work issued during its life. An outermost scope starts a new tree.
    class Scope {
    public:
        Scope(Timer& timer, const Label& label);
        Scope(const Scope&) = delete;
        Scope& operator=(const Scope&) = delete;
        ~Scope();

    private:
        /// Null if this scope is not timed.
        Timer* timer_ = nullptr;
        std::size_t span_ = 0;
        int exceptions_ = 0;
    };

    static constexpr std::size_t max_uncollected_trees = 256;

    explicit Timer(bool flush_after_timestamp) : flush_after_timestamp_(flush_after_timestamp) {}

    /// Not while a scope is open.
    void set_detail(TimingDetail detail) { detail_ = detail; }
    /// Before a timed run that follows uploads, whose time would otherwise count towards its first pass.
    void wait_if_timing() const {
        if (detail_ != TimingDetail::off)
            gl::Fence().wait();
    }
    /// The trees that the GPU has finished, oldest first. Never waits.
    std::vector<Timing> collect();

private:
    struct Span {
        std::string name;
        int depth;
        gl::TimestampQuery begin;
        gl::TimestampQuery end;
    };
    /// A tree in the order that its scopes opened.
    using Recording = std::vector<Span>;

    std::size_t open(const Label& label);
    void close(std::size_t span, bool failed);
    void record(const gl::TimestampQuery& query) const;
    gl::TimestampQuery take_query();
    void recycle(Recording& recording);
    static Timing read_tree(const Recording& recording, std::size_t& next);

    bool flush_after_timestamp_;
    TimingDetail detail_ = TimingDetail::off;
    int depth_ = 0;
    Recording current_;
    std::deque<Recording> pending_;
    std::vector<gl::TimestampQuery> idle_queries_;
};

} // namespace parallax::gpu
