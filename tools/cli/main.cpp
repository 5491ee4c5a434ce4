#include "cli/clip_job.hpp"
#include "cli/command.hpp"
#include "cli/report.hpp"
#include "common/text.hpp"

#include <csignal>
#include <iostream>

int main(int argc, char** argv) {
    using namespace parallax::tools;
    // A limit on file size is then a failed write, which cleans up after itself.
    std::signal(SIGXFSZ, SIG_IGN);
    try {
        std::vector<Command> commands;
        commands.push_back(flow_command());
        commands.push_back(stereo_command());
        commands.push_back(rectify_command());
        commands.push_back(interpolate_command());
        commands.push_back(refine_command());
        commands.push_back(bench_stereo_command());
        commands.push_back(eval_command());
        commands.push_back(convert_command());
        commands.push_back(info_command());
        commands.push_back(bench_flow_command());
        parse_and_run(commands, argc, argv);
        if (!std::cout.flush())
            reject("cannot write to standard output");
        return 0;
    } catch (const Interrupted& interruption) {
        print_error("interrupted; the files that exist are whole, and --skip-existing resumes");
        // The handler has been reset. Dying of the signal also stops the shell's loop, if there is one.
        std::raise(interruption.signal);
    } catch (const std::bad_alloc&) {
        print_error("out of memory");
    } catch (const std::exception& error) {
        print_error(error.what());
    }
    return 1;
}
