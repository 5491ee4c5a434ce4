// What a command-line program asks of the operating system. On Windows, linking this also makes UTF-8 the
// program's code page, so that its arguments and the strings of its paths are UTF-8 as they are on Linux.
#pragma once

namespace parallax::os {

/// Makes the standard streams safe to use. Call it first in main.
void prepare_program();

enum class Stream { output, error };

/// Whether a person reads it. A terminal understands ANSI escape sequences.
bool is_terminal(Stream stream);

/// From now on the first Ctrl-C or request to terminate is only noted, and a second ends the program at once.
/// One that is ignored, as in a background job, stays so.
void catch_interruptions();
bool was_interrupted();
/// Ends the program as the interruption would have, which also stops the shell's loop, if there is one.
[[noreturn]] void end_as_interrupted();

/// Has the heap keep large blocks that are freed, for a program that soon needs more of the same size.
void recycle_large_blocks();

} // namespace parallax::os
