// Completion of commands, flags and their values for bash, zsh and fish.
#include "common/text.hpp"
#include "reference/reference.hpp"

#include <algorithm>

namespace parallax::tools {
namespace {

/// Without the positionals, which are all files.
std::vector<Flag> flags_of(const Command& command) {
    std::vector<Flag> flags{{"--help", "", "List the options"}};
    for (const FlagGroup& group : command.groups)
        std::ranges::copy_if(group.flags, std::back_inserter(flags),
                             [](const Flag& flag) { return flag.name.starts_with('-'); });
    return flags;
}

bool takes_file(const Flag& flag) {
    return flag.value.starts_with("FILE");
}

/// The words that can follow each unfinished command: "flow" and "bench" follow "", and "flow" "bench ".
std::map<std::string, std::string> next_words(const std::vector<Command>& commands) {
    std::map<std::string, std::string> words{{"", "--help --version"}};
    for (const Command& command : commands) {
        const std::size_t split = command.name.find(' ') + 1;
        const std::string group = command.name.substr(0, split);
        if (!words.contains(group))
            words[""] += ' ' + group.substr(0, split - 1);
        words[group] += ' ' + command.name.substr(split);
    }
    return words;
}

std::string for_zsh(std::string text) {
    for (const char* special : {"\\", "[", "]", ":"})
        text = replaced(text, special, join('\\', special));
    return replaced(text, "'", "'\\''");
}

std::string for_fish(const std::string& text) {
    return replaced(replaced(text, "\\", "\\\\"), "'", "\\'");
}

} // namespace

std::string bash_completion(const std::vector<Command>& commands) {
    std::string text = R"(# shellcheck shell=bash
_parallax() {
    local word=$2 previous=$3 before='' words='' each
    for each in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do before+="$each "; done
    [[ $previous != = ]] || previous=${COMP_WORDS[COMP_CWORD - 2]}
    case $before in
)";
    for (const auto& [before, words] : next_words(commands))
        text += join("    '", before, "') words='", words, "' ;;\n");
    for (const Command& command : commands) {
        text += join("    '", command.name, " '*)\n        case $previous in\n");
        std::vector<std::string> names;
        for (const Flag& flag : flags_of(command)) {
            names.push_back(flag.name);
            if (!flag.value.empty() && !takes_file(flag))
                text += join("        ", flag.name, ") words='", listed(flag.words, " "), "' ;;\n");
        }
        text += join("        *) if [[ $word == -* ]]; then words='", listed(names, " "),
                     "'; else compopt -o default; fi ;;\n        esac\n        ;;\n");
    }
    return text + R"(    esac
    COMPREPLY=()
    for each in $words; do [[ $each != "$word"* ]] || COMPREPLY+=("$each"); done
}
complete -F _parallax parallax
)";
}

std::string zsh_completion(const std::vector<Command>& commands) {
    std::string text = "#compdef parallax\ncase \"${(j::)${(@)words[2,CURRENT-1]/%/ }}\" in\n";
    for (const auto& [before, words] : next_words(commands))
        text += join('\'', before, "') compadd -- ", words, " ;;\n");
    for (const Command& command : commands) {
        text += join('\'', command.name, " '*) _arguments '*:file:_files'");
        for (const Flag& flag : flags_of(command)) {
            const std::string action = takes_file(flag)     ? "_files"
                                       : flag.words.empty() ? " "
                                                            : join('(', listed(flag.words, " "), ')');
            const std::string value = flag.value.empty() ? "" : join(':', for_zsh(flag.value), ':', action);
            text += join(" \\\n    '", flag.name, value.empty() ? "[" : "=[", for_zsh(flag.help), ']', value,
                         '\'');
        }
        text += " ;;\n";
    }
    return text + "esac\n";
}

std::string fish_completion(const std::vector<Command>& commands) {
    std::string text = R"(function __parallax_follows --argument-names pattern
    string match -q -- "parallax $pattern" (string join ' ' -- parallax (commandline -opc)[2..-1] '')
end
)";
    const auto after = [](const std::string& pattern) {
        return join("complete -c parallax -n '__parallax_follows \"", pattern, "\"'");
    };
    for (const auto& [before, words] : next_words(commands))
        text += join(after(before), " -f -a '", words, "'\n");
    for (const Command& command : commands)
        for (const Flag& flag : flags_of(command)) {
            const std::string value = flag.value.empty() ? ""
                                      : takes_file(flag) ? " -r"
                                                         : join(" -x -a '", listed(flag.words, " "), '\'');
            text += join(after(command.name + " *"), " -l ", flag.name.substr(2), value, " -d '",
                         for_fish(flag.help), "'\n");
        }
    return text;
}

} // namespace parallax::tools
