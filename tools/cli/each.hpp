// One command over every clip below a folder, in one process.
#pragma once

#include "cli/files.hpp"

namespace parallax::tools {

/// --each and --shard.
FlagGroup each_flags();

/// Calls `run` with the arguments as they are. With --each it calls it for each clip below A instead, several
/// at once on one engine, with the clip's name in place of {name} in those flags that are `outputs`. It goes
/// on past clips that fail, and throws at the end. Before any, `check` gets the arguments as they are. It
/// throws what would fail for every clip, and returns the outputs.
void run_each(const Arguments& arguments, const std::vector<std::string>& outputs,
              std::vector<Output> (*check)(const Arguments&), void (*run)(const Arguments&));

} // namespace parallax::tools
