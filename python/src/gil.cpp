#include "gil.hpp"

#include <atomic>
#include <chrono>
#include <stdexcept>
#include <thread>
#include <utility>

#include <pthread.h>

namespace parallax::python {
namespace {

using namespace std::chrono_literals;

unsigned long main_thread = 0;
std::atomic<int> running_calls = 0;
std::atomic<bool> exiting = false;
thread_local PyThreadState* released_state = nullptr;

/// Before 3.14, an exiting interpreter ends a daemon thread that asks for the GIL by unwinding its stack,
/// which C++ answers by aborting. So the thread stops here, as it does from 3.14 on.
void take_gil(PyThreadState* state) {
    struct StopIfUnwound {
        bool unwound = true;
        ~StopIfUnwound() {
            while (unwound) // NOLINT(bugprone-infinite-loop)
                std::this_thread::sleep_for(1h);
        }
    } guard;
    PyEval_RestoreThread(state);
    guard.unwound = false;
}

/// A daemon thread must be out of the driver before the driver's own exit handlers run.
void end_running_calls() {
    exiting = true;
    while (running_calls > 0)
        std::this_thread::sleep_for(1ms);
}

} // namespace

void watch_the_interpreter() {
    main_thread =
        nb::cast<unsigned long>(nb::module_::import_("threading").attr("main_thread")().attr("ident"));
    Py_AtExit(end_running_calls);
    // A child has only the thread that forked.
    pthread_atfork(nullptr, nullptr, [] { running_calls = released_state ? 1 : 0; });
}

WithoutGil::WithoutGil() {
    ++running_calls;
    released_state = PyEval_SaveThread();
}

WithoutGil::~WithoutGil() {
    --running_calls;
    take_gil(std::exchange(released_state, nullptr));
}

void answer_signals() {
    if (exiting)
        throw std::runtime_error("the interpreter is exiting");
    if (!released_state || PyThread_get_thread_ident() != main_thread)
        return;
    // A handler may call parallax itself.
    struct WithGil {
        WithGil() { take_gil(std::exchange(released_state, nullptr)); }
        ~WithGil() { released_state = PyEval_SaveThread(); }
    } const held;
    if (PyErr_CheckSignals() != 0)
        throw nb::python_error();
}

} // namespace parallax::python
