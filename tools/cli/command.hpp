// Commands as plain data, so that only parser.cpp compiles the parsing library.
#pragma once

#include "cli/arguments.hpp"

#include <string>
#include <vector>

namespace parallax::tools {

struct Flag {
    /// "--output", or "A" for a positional.
    std::string name;
    /// What the help calls its value, such as "FILE"; "FILE..." takes several. Empty for a switch or a
    /// positional.
    std::string value;
    std::string help;
    bool required = false;
    /// "-o".
    std::string alias;
    /// The words among its values, for the shells to complete.
    std::vector<std::string> words;

    bool operator==(const Flag&) const = default;
};

/// The flag, with the words of the domain that its value is parsed by.
inline Flag with_words(Flag flag, const Domain& domain) {
    for (const Domain::Word& word : domain.words)
        flag.words.push_back(word.text);
    return flag;
}

struct FlagGroup {
    std::string title;
    std::vector<Flag> flags;

    bool operator==(const FlagGroup&) const = default;
};
using FlagGroups = std::vector<FlagGroup>;

inline FlagGroups operator+(FlagGroups groups, const FlagGroups& more) {
    groups.insert(groups.end(), more.begin(), more.end());
    return groups;
}

inline FlagGroups operator+(FlagGroups groups, FlagGroup more) {
    groups.push_back(std::move(more));
    return groups;
}

struct Command {
    /// "flow", or "bench flow" for a command within a group.
    std::string name;
    std::string summary;
    FlagGroups groups;
    /// Whole command lines; the first also appears in the program's own help.
    std::vector<std::string> examples;
    /// Reports failure by throwing.
    void (*run)(const Arguments&) = nullptr;
};

struct Program {
    std::string name = "parallax";
    std::string summary = "Dense optical flow and stereo disparity on any OpenGL 4.5 GPU.";
};

/// Runs the command that the words name, or prints the help or the version. Throws if they make no sense.
void parse_and_run(const std::vector<Command>& commands, int argc, const char* const* argv,
                   const Program& about = {});

/// In the order of the help and of the reference.
std::vector<Command> all_commands();

Command flow_command();
Command bench_flow_command();
Command stereo_command();
Command bench_stereo_command();
Command refine_command();
Command rectify_command();
Command interpolate_command();
Command warp_command();
Command track_command();
Command eval_command();
Command convert_command();
Command info_command();

} // namespace parallax::tools
