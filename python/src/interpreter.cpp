#include "interpreter.hpp"

#include <parallax/engine.hpp>

#include <atomic>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <stdexcept>
#include <thread>
#include <utility>

#include <pthread.h>
#include <unistd.h>

namespace parallax::python {
namespace {

using namespace std::chrono_literals;

unsigned long main_thread = 0;
std::atomic<int> running_calls = 0;
std::atomic<pid_t> driver_process = 0;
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

/// NVIDIA's exit handlers, when run in the child of a fork, hang it or crash its parent. Handlers run last to
/// first, so this one ends the process before them, as multiprocessing ends its workers.
void skip_exit_handlers() {
#ifdef __GLIBC__
    const auto leave = [](int status, void*) {
        std::fflush(nullptr);
        std::_Exit(status);
    };
    on_exit(leave, nullptr);
#endif
}

/// Runs when the interpreter has ended, and before the exit handlers of C.
void prepare_exit() {
    if (driver_process != 0 && driver_process != getpid())
        return skip_exit_handlers();
    // A daemon thread must be out of the driver by then.
    exiting = true;
    while (running_calls > 0)
        std::this_thread::sleep_for(1ms);
    Engine::finish_all();
}

} // namespace

void watch_the_interpreter() {
    main_thread =
        nb::cast<unsigned long>(nb::module_::import_("threading").attr("main_thread")().attr("ident"));
    Py_AtExit(prepare_exit);
    // A child has only the thread that forked.
    pthread_atfork(nullptr, nullptr, [] { running_calls = released_state ? 1 : 0; });
}

void note_driver_use() {
    pid_t none = 0;
    driver_process.compare_exchange_strong(none, getpid());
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
