#include "gpu/timer.hpp"

#include "core/fail.hpp"
#include "gl/state_guard.hpp"

#include <exception>

namespace parallax::gpu {

Timer::Scope::Scope(Timer& timer, const Label& label) {
    if (timer.detail_ == TimingDetail::off || (timer.detail_ == TimingDetail::total && timer.depth_ > 0))
        return;
    span_ = timer.open(label);
    timer_ = &timer;
    exceptions_ = std::uncaught_exceptions();
}

Timer::Scope::~Scope() {
    if (timer_)
        timer_->close(span_, std::uncaught_exceptions() > exceptions_);
}

std::size_t Timer::open(const Label& label) {
    std::string name = label.text;
    if (label.number)
        name += concat(' ', *label.number);
    if (label.size)
        name += concat(" (", *label.size, ')');
    if (detail_ == TimingDetail::passes)
        glPushDebugGroup(GL_DEBUG_SOURCE_THIRD_PARTY, 0, -1, name.c_str());
    current_.push_back({std::move(name), depth_++, take_query(), take_query()});
    record(current_.back().begin);
    return current_.size() - 1;
}

void Timer::close(std::size_t span, bool failed) {
    record(current_[span].end);
    if (detail_ == TimingDetail::passes)
        glPopDebugGroup();
    if (--depth_ > 0)
        return;
    if (failed) {
        recycle(current_);
        return;
    }
    pending_.push_back(std::exchange(current_, {}));
    if (pending_.size() > max_uncollected_trees) {
        recycle(pending_.front());
        pending_.pop_front();
    }
}

void Timer::record(const gl::TimestampQuery& query) const {
    query.record();
    if (flush_after_timestamp_)
        glFlush();
}

gl::TimestampQuery Timer::take_query() {
    if (idle_queries_.empty())
        return {};
    gl::TimestampQuery query = std::move(idle_queries_.back());
    idle_queries_.pop_back();
    return query;
}

void Timer::recycle(Recording& recording) {
    for (Span& span : recording) {
        idle_queries_.push_back(std::move(span.begin));
        idle_queries_.push_back(std::move(span.end));
    }
    recording.clear();
}

Timing Timer::read_tree(const Recording& recording, std::size_t& next) {
    const Span& span = recording[next++];
    Timing node{span.name, 1e-6 * static_cast<double>(span.end.nanoseconds() - span.begin.nanoseconds())};
    while (next < recording.size() && recording[next].depth > span.depth)
        node.children.push_back(read_tree(recording, next));
    return node;
}

std::vector<Timing> Timer::collect() {
    // With a query buffer bound, results would be written into it.
    const gl::BufferBindingGuard no_query_buffer(GL_QUERY_BUFFER, GL_QUERY_BUFFER_BINDING, 0);
    std::vector<Timing> trees;
    // The root's end is a tree's last timestamp, and timestamps finish in order.
    while (!pending_.empty() && pending_.front().front().end.available()) {
        std::size_t next = 0;
        trees.push_back(read_tree(pending_.front(), next));
        recycle(pending_.front());
        pending_.pop_front();
    }
    return trees;
}

} // namespace parallax::gpu
