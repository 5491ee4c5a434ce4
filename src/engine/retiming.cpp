#include <parallax/retiming.hpp>

#include "core/fail.hpp"
#include "engine/repeats.hpp"

#include <algorithm>
#include <cmath>
#include <deque>

namespace parallax {
namespace {

// As when 10 frames a second are shown at 60.
constexpr std::size_t longest_repeat = 5;
// In pictures: a frame this close to a picture's time is that picture.
constexpr double coincidence = 1e-4;

/// One of the clip's frames.
struct Mark {
    std::size_t number;
    double time;
    /// On the axis on which picture n lies at n.
    double position;
    /// The stream's number for it, unless it was left out.
    std::optional<std::size_t> submitted;
};

} // namespace

std::size_t Retiming::reach() const {
    // Two gaps to the frames that are kept, and a third to know how long the furthest one has been repeated.
    return replace_repeats ? 3 * (longest_repeat + 1) : 1;
}

struct Retimer::State {
    Retiming retiming;
    std::size_t next_frame = 0;
    std::size_t submitted = 0;
    std::size_t next_picture = 0;
    /// From the last submitted frame that lies before the next picture.
    std::deque<Mark> marks;
    /// One past the last picture, once that is known.
    std::optional<std::size_t> end;

    FrameView last_view;
    std::shared_ptr<const void> last_memory;
    /// How many frames up to the last one are repeats.
    std::size_t run = 0;
    std::size_t repeat_count = 0;
    std::size_t first_repeat = 0;

    double position_of(double time) const {
        const double position =
            retiming.rate ? time * *retiming.rate : static_cast<double>(next_frame) * retiming.factor;
        return std::abs(position - std::round(position)) < coincidence ? std::round(position) : position;
    }

    void end_run() {
        if (run <= longest_repeat) {
            if (repeat_count == 0)
                first_repeat = next_frame - run;
            repeat_count += run;
        }
        run = 0;
    }

    auto submitted_after(const std::deque<Mark>::iterator& mark) {
        return std::find_if(mark + 1, marks.end(), [](const Mark& later) { return later.submitted; });
    }

    /// The picture's place among the clip's own frames, whether they were submitted or not.
    void place(Picture& picture) const {
        const auto position = static_cast<double>(picture.number);
        const auto after = std::ranges::lower_bound(marks, position, {}, &Mark::position);
        const Mark& from = after == marks.begin() ? *after : after[-1];
        picture.interval = std::min(from.number, std::max<std::size_t>(marks.back().number, 1) - 1);
        picture.time = retiming.rate ? position / *retiming.rate
                       : after == marks.begin()
                           ? from.time
                           : std::lerp(from.time, after->time, (position - from.position) / retiming.factor);
    }
};

Retimer::Retimer(const Retiming& retiming, std::size_t first_frame)
    : state_(std::make_unique<State>(State{retiming, first_frame})) {
    require_range("the factor", retiming.factor, 1, 1'000'000);
    require_range("the rate", retiming.rate.value_or(1), 1e-6, 1e9);
}

Retimer::Retimer(Retimer&&) noexcept = default;
Retimer& Retimer::operator=(Retimer&&) noexcept = default;
Retimer::~Retimer() = default;

Retimer::State& Retimer::state() const {
    if (!state_)
        refuse("this Retimer has been moved from");
    return *state_;
}

bool Retimer::add(double time, const FrameView& frame, std::shared_ptr<const void> memory) {
    State& self = state();
    if (self.end)
        refuse("this Retimer has finished");
    require_range("a frame's time", time, 0.0, 1e9);
    if (!self.marks.empty() && time <= self.marks.back().time)
        refuse("the frames' times must rise, and ", time, " follows ", self.marks.back().time);

    if (memory && self.last_memory && engine::is_repeat(self.last_view, frame))
        ++self.run;
    else
        self.end_run();
    self.last_view = frame;
    self.last_memory = std::move(memory);

    const bool is_left_out = self.retiming.replace_repeats && self.run > 0 && self.run <= longest_repeat;
    const double position = self.position_of(time);
    if (self.marks.empty())
        self.next_picture =
            static_cast<std::size_t>(position) + (self.next_frame == 0 && position == 0 ? 0 : 1);
    self.marks.push_back(
        {self.next_frame++, time, position, is_left_out ? std::nullopt : std::optional(self.submitted++)});
    return !is_left_out;
}

void Retimer::finish(double end) {
    State& self = state();
    require_range("the clip's end", end, 0.0, 1e9);
    self.end_run();
    self.last_memory.reset();
    self.end = self.marks.empty()
                   ? 0
                   : std::max<std::size_t>(static_cast<std::size_t>(self.marks.back().position) + 1,
                                           std::llround(end * self.retiming.rate.value_or(0)));
}

std::optional<Retimer::Picture> Retimer::next() {
    State& self = state();
    std::deque<Mark>& marks = self.marks;
    if (marks.empty() || (self.end && self.next_picture >= *self.end))
        return std::nullopt;
    const auto position = static_cast<double>(self.next_picture);
    auto to = self.submitted_after(marks.begin());
    for (; to != marks.end() && to->position < position; to = self.submitted_after(marks.begin()))
        marks.erase(marks.begin(), to);
    if (!self.end && (to == marks.end() || self.submitted_after(to) == marks.end()))
        return std::nullopt;

    const Mark& from = marks.front();
    Picture picture{.number = self.next_picture++, .frame = from.submitted.value_or(0)};
    if (to != marks.end() && position > from.position)
        picture.share = (position - from.position) / (to->position - from.position);
    self.place(picture);
    return picture;
}

std::optional<Finding> Retimer::repeats() const {
    const State& self = state();
    if (self.repeat_count == 0)
        return std::nullopt;
    const bool replaced = self.retiming.replace_repeats;
    return Finding{
        Finding::Code::repeated,
        !replaced,
        concat(self.repeat_count == 1 ? concat("frame ", self.first_repeat, " repeats the one before")
                                      : concat(self.repeat_count, " frames, from frame ", self.first_repeat,
                                               " on, repeat the one before"),
               replaced ? ", and motion has taken the place of each repeat" : ", so the motion halts there"),
        {{"count", static_cast<double>(self.repeat_count)},
         {"first", static_cast<double>(self.first_repeat)}}};
}

} // namespace parallax
