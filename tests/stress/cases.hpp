// One random case, from its seed to its verdict.
#pragma once

namespace parallax::test {

enum class Outcome { result, refusal };

/// Prints the case first, so that even a crash can be replayed. Throws unless it gives a complete result, or
/// a refusal that names the cause, and the pipeline then still works.
Outcome run_case(unsigned seed);

} // namespace parallax::test
