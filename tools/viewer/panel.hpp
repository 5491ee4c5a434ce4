// The widgets, each set for the Dear ImGui window that is open.
#pragma once

#include "viewer/study.hpp"

namespace parallax::tools {

/// Layers, the sequence, colours and the estimator's settings.
void show_settings(Study& study);
/// Scores, saving and the command line.
void show_outcome(Study& study);
void show_timing(Study& study);

/// Prints the command line, and puts it on the clipboard.
void copy_command(const Study& study);

} // namespace parallax::tools
