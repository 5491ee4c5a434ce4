#include "cli/command.hpp"

#include "common/text.hpp"

#include <parallax/error.hpp>
#include <parallax/version.hpp>

#include <CLI/CLI.hpp>

#include <iostream>

namespace parallax::tools {
namespace {

std::string examples_text(const std::vector<std::string>& examples) {
    std::string text = "Examples:";
    for (const std::string& example : examples)
        text += "\n  " + example;
    return text;
}

void add_flag(CLI::App& app, const Flag& flag, const std::string& group) {
    const std::string names = flag.alias.empty() ? flag.name : flag.alias + "," + flag.name;
    const bool is_switch = flag.value.empty() && flag.name.starts_with('-');
    CLI::Option* added = is_switch ? app.add_flag(names)->disable_flag_override()
                                   : app.add_option(names)->type_name(flag.value);
    added->description(flag.help)->required(flag.required)->group(group);
    if (flag.value.ends_with("..."))
        added->type_name(flag.value.substr(0, flag.value.size() - 3))
            ->expected(1, -1)
            ->allow_extra_args()
            ->take_all();
    else
        added->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
}

CLI::App* add_command(CLI::App& program, CLI::App& bench, const Command& command) {
    const bool is_benchmark = command.name.starts_with(bench.get_name() + ' ');
    CLI::App* app = (is_benchmark ? bench : program)
                        .add_subcommand(command.name.substr(command.name.find(' ') + 1), command.summary);
    for (const FlagGroup& group : command.groups)
        for (const Flag& flag : group.flags)
            add_flag(*app, flag, group.title);
    return app->footer(examples_text(command.examples));
}

Arguments collect(const CLI::App& app, const Command& command) {
    std::map<std::string, std::vector<std::string>> texts;
    for (const FlagGroup& group : command.groups)
        for (const Flag& flag : group.flags)
            if (const CLI::Option* given = app.get_option(flag.name); given->count() > 0) {
                texts[flag.name] = given->results();
                if (given->results().back().empty())
                    refuse(flag.name, " is empty");
            }
    return Arguments(std::move(texts));
}

/// CLI11 complains first of what is missing, when the cause is more often a word that it did not know.
[[noreturn]] void refuse_words(const CLI::App& program, const std::string& complaint) {
    std::string path = program.get_name();
    for (const CLI::App* app = &program; !app->get_subcommands().empty(); path += ' ' + app->get_name())
        app = app->get_subcommands().front();
    const std::vector<std::string> unknown_words = program.remaining(true);
    if (unknown_words.empty())
        refuse(complaint, "; see '", path, " --help'");
    refuse("unexpected '", unknown_words.front(), "'; see '", path, " --help'");
}

/// The library's advice, followed by those flags of the command that act on it.
Error with_memory_flags(const Error& error, const CLI::App& app) {
    std::string flags;
    for (const char* flag : {"--memory-limit", "--disparities", "--preset", "--size"})
        if (app.get_option_no_throw(flag) != nullptr)
            flags += join(flags.empty() ? "" : ", ", flag);
    return flags.empty() ? error : Error(error.kind(), join(error.what(), " (see ", flags, ')'));
}

} // namespace

void parse_and_run(const std::vector<Command>& commands, int argc, const char* const* argv,
                   const Program& about) {
    CLI::App program(about.summary, about.name);
    program.set_version_flag("--version", join(about.name, ' ', version()));
    program.get_formatter()->column_width(32);
    program.require_subcommand(1);
    CLI::App& bench = *program.add_subcommand("bench", "Time a pipeline on the GPU");
    std::vector<CLI::App*> apps;
    std::vector<std::string> examples;
    for (const Command& command : commands) {
        apps.push_back(add_command(program, bench, command)->require_subcommand(0));
        examples.push_back(command.examples.front());
    }
    if (bench.require_subcommand(1)->get_subcommands({}).empty())
        program.remove_subcommand(&bench);
    program.footer(examples_text(examples) + "\n\n'" + about.name +
                   " COMMAND --help' lists a command's options.");

    try {
        program.parse(argc, argv);
    } catch (const CLI::Success& request) {
        program.exit(request);
        return;
    } catch (const CLI::ParseError& error) {
        if (argc == 1)
            std::cout << program.help();
        refuse_words(program, error.what());
    }
    for (std::size_t i = 0; i < commands.size(); ++i) {
        try {
            if (apps[i]->parsed())
                commands[i].run(collect(*apps[i], commands[i]));
        } catch (const Error& error) {
            if (!error.key().empty() && apps[i]->get_option_no_throw("--" + error.key()) != nullptr)
                refuse(error.naming("--" + error.key()));
            throw error.kind() == Error::Kind::out_of_memory ? with_memory_flags(error, *apps[i]) : error;
        }
    }
}

} // namespace parallax::tools
