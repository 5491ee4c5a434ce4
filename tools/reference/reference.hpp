// Each function gives the text of one file that describes the commands.
#pragma once

#include "cli/command.hpp"

namespace parallax::tools {

std::string markdown_page(const std::vector<Command>& commands);
std::string man_page(const std::vector<Command>& commands);

std::string bash_completion(const std::vector<Command>& commands);
std::string zsh_completion(const std::vector<Command>& commands);
std::string fish_completion(const std::vector<Command>& commands);

} // namespace parallax::tools
