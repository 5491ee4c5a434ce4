// The choices of one random case. A seed gives the same case on every platform.
#pragma once

#include "core/fail.hpp"

#include <algorithm>
#include <functional>
#include <random>
#include <vector>

namespace parallax::test {

/// Draws only valid values, and collects the ways in which each could be made invalid.
class Dice {
public:
    explicit Dice(unsigned seed) : generator_(seed) {}

    int between(int low, int high) { return low + static_cast<int>(generator_() % (high - low + 1)); }
    float between(float low, float high) {
        return std::min(high, low + (high - low) * static_cast<float>(between(0, 1 << 20)) / (1 << 20));
    }
    bool one_in(int n) { return between(1, n) == 1; }
    template <class T>
    T one_of(std::initializer_list<T> choices) {
        return choices.begin()[between(0, static_cast<int>(choices.size()) - 1)];
    }

    /// Adds to the case's description.
    template <class T>
    T note(std::string_view name, T value) {
        description_ += concat(' ', name, '=', value);
        return value;
    }
    const std::string& description() const { return description_; }

    /// Often moves an option: to an end of its range, near its low end, or anywhere in it. A value
    /// outside must be refused with `cause`.
    template <class T>
    void vary(const std::string& cause, T& option, T low, T high) {
        if (one_in(3))
            option = one_of({low, high, between(low, low + (high - low) / 8), between(low, high)});
        option = note(cause, std::clamp(option, low, high));
        using Limits = std::numeric_limits<T>;
        const T strange = Limits::has_quiet_NaN ? Limits::quiet_NaN() : Limits::lowest();
        // Not just one below, since -1 means `automatic` or `never`.
        offer_value(cause, option, one_of<T>({low - 2, high + 1, Limits::max(), strange}));
    }

    /// `commit` makes a mistake that must be refused under the key `cause`, or with a message that holds it.
    void offer(const std::string& cause, const std::string& mistake, std::function<void()> commit) {
        mistakes_.push_back({cause, mistake, std::move(commit)});
    }
    template <class T>
    void offer_value(const std::string& cause, T& option, T wrong) {
        offer(cause, concat(cause, '=', wrong), [&option, wrong] { option = wrong; });
    }

    /// For a mistake that is none in this case.
    void withdraw(const std::string& cause) {
        std::erase_if(mistakes_, [&](const Mistake& mistake) { return mistake.cause == cause; });
    }

    /// Commits one of the mistakes on offer, and returns its cause.
    std::string make_mistake() {
        const Mistake& mistake = mistakes_.at(between(0, static_cast<int>(mistakes_.size()) - 1));
        mistake.commit();
        note("MISTAKE", mistake.description);
        return mistake.cause;
    }

private:
    struct Mistake {
        std::string cause;
        std::string description;
        std::function<void()> commit;
    };

    std::mt19937 generator_;
    std::string description_;
    std::vector<Mistake> mistakes_;
};

} // namespace parallax::test
