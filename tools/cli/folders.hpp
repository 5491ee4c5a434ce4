// Folders of flow or disparity files, for the commands that need no GPU.
#pragma once

#include "cli/files.hpp"

#include <map>

namespace parallax::tools {

/// The data files at any depth, by their paths below the folder without extension. Refuses two with one name.
std::map<std::string, std::string> data_files_below(const File& folder);

/// For the file of this name: `output` with the name in place of {stem}. Its folder is made.
File output_for(File output, const std::string& name);
/// Refuses an output that is given and has no {stem}.
void require_stem(const File& output, std::string_view example);

} // namespace parallax::tools
