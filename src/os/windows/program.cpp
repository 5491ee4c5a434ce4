#include "os/program.hpp"

#include "os/windows/win32.hpp"

#include <atomic>
#include <cstdlib>

// On a laptop with two GPUs, NVIDIA's and AMD's drivers look for these to give the program the faster one.
extern "C" {
__declspec(dllexport) DWORD NvOptimusEnablement = 1;
__declspec(dllexport) DWORD AmdPowerXpressRequestHighPerformance = 1;
}

namespace parallax::os {
namespace {

std::atomic<bool> interrupted = false;
UINT console_code_page = 0;

// The console outlives the program.
void restore_console() {
    SetConsoleOutputCP(console_code_page);
}

/// Returns whether the program goes on.
BOOL WINAPI on_console_event(DWORD event) {
    return (event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT) && !interrupted.exchange(true);
}

BOOL WINAPI on_fatal_console_event(DWORD) {
    restore_console();
    return FALSE;
}

} // namespace

void prepare_program() {
    console_code_page = GetConsoleOutputCP();
    SetConsoleOutputCP(CP_UTF8);
    std::atexit(restore_console);
    // Handlers are asked in reverse order, so this one only hears what ends the program.
    SetConsoleCtrlHandler(on_fatal_console_event, TRUE);
    const HANDLE errors = GetStdHandle(STD_ERROR_HANDLE);
    if (DWORD mode = 0; GetConsoleMode(errors, &mode))
        SetConsoleMode(errors, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

bool is_terminal(Stream stream) {
    DWORD mode = 0;
    return GetConsoleMode(GetStdHandle(stream == Stream::output ? STD_OUTPUT_HANDLE : STD_ERROR_HANDLE),
                          &mode);
}

void catch_interruptions() {
    // Every job of a batch calls this.
    [[maybe_unused]] static const BOOL once = SetConsoleCtrlHandler(on_console_event, TRUE);
}

bool was_interrupted() {
    return interrupted;
}

void end_as_interrupted() {
    restore_console();
    // Other threads may be inside the driver, so its exit handlers must not run.
    TerminateProcess(GetCurrentProcess(), STATUS_CONTROL_C_EXIT);
    std::abort();
}

// The heap of Windows has no such setting.
void recycle_large_blocks() {}

} // namespace parallax::os
