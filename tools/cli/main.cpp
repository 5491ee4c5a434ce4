#include "cli/clip_run.hpp"
#include "cli/command.hpp"
#include "cli/report.hpp"
#include "common/text.hpp"
#include "os/program.hpp"

#include <iostream>

int main(int argc, char** argv) {
    using namespace parallax::tools;
    parallax::os::prepare_program();
    try {
        parse_and_run(all_commands(), argc, argv);
        if (!std::cout.flush())
            refuse("cannot write to standard output");
        return 0;
    } catch (const Interrupted&) {
        print_note("interrupted; the files that exist are whole, and --skip-existing resumes");
        parallax::os::end_as_interrupted();
    } catch (const std::bad_alloc&) {
        print_note("out of memory");
    } catch (const std::exception& error) {
        print_note(error.what());
    }
    return 1;
}
