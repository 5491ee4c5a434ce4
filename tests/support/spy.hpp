// Stepping between the library and the driver.
#pragma once

#include <functional>
#include <utility>

namespace parallax::test {

/// Counts the calls of a GL function for its lifetime, by standing in for libepoxy's pointer to it.
template <auto& function>
class Spy {
public:
    /// The calls for which `drop` returns true never reach the driver.
    explicit Spy(std::function<bool()> drop = {}) {
        is_dropped = std::move(drop);
        count = 0;
        real = step_in();
    }
    Spy(const Spy&) = delete;
    Spy& operator=(const Spy&) = delete;
    ~Spy() { function = real; }

    static int calls() { return count; }

private:
    using Pointer = std::remove_reference_t<decltype(function)>;

    static Pointer step_in() { return std::exchange(function, static_cast<Pointer>(&stand_in)); }

    // The first call of a function resolves it and overwrites the pointer, so the spy steps in anew each
    // time.
    template <class Result, class... Arguments>
    static Result stand_in(Arguments... arguments) {
        struct StepIn {
            ~StepIn() { real = step_in(); }
        } const afterwards;
        ++count;
        function = real;
        if (is_dropped && is_dropped())
            return Result();
        return real(arguments...);
    }

    static inline Pointer real = nullptr;
    static inline std::function<bool()> is_dropped;
    static inline int count = 0;
};

template <auto&... functions>
struct Spies : Spy<functions>... {
    explicit Spies(const std::function<bool()>& drop = {}) : Spy<functions>(drop)... {}

    int calls() const { return (Spy<functions>::calls() + ...); }
};

} // namespace parallax::test
