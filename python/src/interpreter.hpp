// Letting other Python threads run during a call, and what Ctrl-C and the interpreter's exit then need.
#pragma once

#include "module.hpp"

namespace parallax::python {

/// Call it once, on import.
void watch_the_interpreter();

/// Call it before anything that loads the driver.
void note_driver_use();

/// Releases the GIL while it lives.
class WithoutGil {
public:
    WithoutGil();
    WithoutGil(const WithoutGil&) = delete;
    WithoutGil& operator=(const WithoutGil&) = delete;
    ~WithoutGil();
};

template <class Call>
auto without_gil(Call call) {
    const WithoutGil released;
    return call();
}

/// For EngineOptions::while_waiting. Runs Python's signal handlers, and throws what they raise.
void answer_signals();

} // namespace parallax::python
