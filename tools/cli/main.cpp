#include "cli/clip_run.hpp"
#include "cli/command.hpp"
#include "cli/report.hpp"
#include "common/text.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <csignal>
#include <iostream>

int main(int argc, char** argv) {
    using namespace parallax::tools;
    // A limit on file size is then a failed write, which cleans up after itself.
    std::signal(SIGXFSZ, SIG_IGN);
    // Otherwise a file would take a closed stream's number, and get what is written to that stream.
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
        if (fcntl(stream, F_GETFD) < 0)
            open("/dev/null", O_RDONLY);
    try {
        parse_and_run(all_commands(), argc, argv);
        if (!std::cout.flush())
            refuse("cannot write to standard output");
        return 0;
    } catch (const Interrupted& interruption) {
        print_note("interrupted; the files that exist are whole, and --skip-existing resumes");
        // The handler has been reset. Dying of the signal also stops the shell's loop, if there is one.
        std::raise(interruption.signal);
    } catch (const std::bad_alloc&) {
        print_note("out of memory");
    } catch (const std::exception& error) {
        print_note(error.what());
    }
    return 1;
}
