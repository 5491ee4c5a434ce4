#include "os/program.hpp"

#include <fcntl.h>
#include <malloc.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <initializer_list>

namespace parallax::os {
namespace {

std::atomic<int> caught_signal = 0;

} // namespace

void prepare_program() {
    // A limit on file size is then a failed write, which cleans up after itself.
    std::signal(SIGXFSZ, SIG_IGN);
    // Otherwise a file would take a closed stream's number, and get what is written to that stream.
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
        if (fcntl(stream, F_GETFD) < 0)
            open("/dev/null", O_RDONLY);
}

bool is_terminal(Stream stream) {
    return isatty(stream == Stream::output ? STDOUT_FILENO : STDERR_FILENO);
}

void catch_interruptions() {
    struct sigaction action {};
    action.sa_handler = [](int number) { caught_signal = number; };
    action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
    for (const int number : {SIGINT, SIGTERM})
        if (struct sigaction present{};
            sigaction(number, nullptr, &present) == 0 && present.sa_handler != SIG_IGN)
            sigaction(number, &action, nullptr);
}

bool was_interrupted() {
    return caught_signal != 0;
}

void end_as_interrupted() {
    std::signal(caught_signal, SIG_DFL);
    std::raise(caught_signal);
    // A container's first process does not die of a signal that it sends itself.
    std::_Exit(1);
}

// Left alone, glibc hands each frame's memory back to the system and faults it in again for the next, which
// takes longer than the GPU's work; and it keeps a heap for each of the threads that come and go.
void recycle_large_blocks() {
#ifdef __GLIBC__
    mallopt(M_ARENA_MAX, 1);
    mallopt(M_MMAP_MAX, 0);
    mallopt(M_TRIM_THRESHOLD, 1 << 30);
#endif
}

} // namespace parallax::os
