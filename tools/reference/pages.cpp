// The reference of options, as Markdown and as a man page.
#include "common/text.hpp"
#include "reference/reference.hpp"

#include <parallax/version.hpp>

#include <algorithm>

namespace parallax::tools {
namespace {

/// The parts of a page in one markup language. Each takes plain text.
struct Markup {
    std::string (*section)(const std::string& title);
    std::string (*paragraph)(const std::string& text);
    std::string (*code)(const std::string& lines);
    /// Starts a list of entries.
    std::string (*list)(const std::string& title);
    std::string (*entry)(const std::string& term, const std::string& meaning);
};

std::string for_markdown(std::string text) {
    for (const char* special : {"\\", "|", "*", "_", "<"})
        text = replaced(text, special, join('\\', special));
    return text;
}

/// "\&" keeps a line that starts with a full stop or an apostrophe from being a request.
std::string for_roff(const std::string& text) {
    const std::string escaped = replaced(replaced(replaced(text, "\\", "\\e"), "-", "\\-"), "'", "\\(aq");
    return "\\&" + replaced(replaced(escaped, "^", "\\(ha"), "\n", "\n\\&");
}

const Markup markdown{[](const std::string& title) { return join("\n## ", title, '\n'); },
                      [](const std::string& text) { return join('\n', for_markdown(text), '\n'); },
                      [](const std::string& lines) { return join("\n```sh\n", lines, "\n```\n"); },
                      [](const std::string& title) { return join("\n| ", title, " | |\n|---|---|\n"); },
                      [](const std::string& term, const std::string& meaning) {
                          return join("| `", term, "` | ", for_markdown(meaning), " |\n");
                      }};

const Markup roff{[](const std::string& title) { return join(".SH \"", for_roff(title), "\"\n"); },
                  [](const std::string& text) { return join(".PP\n", for_roff(text), '\n'); },
                  [](const std::string& lines) { return join(".PP\n.EX\n", for_roff(lines), "\n.EE\n"); },
                  [](const std::string& title) { return join(".SS \"", for_roff(title), "\"\n"); },
                  [](const std::string& term, const std::string& meaning) {
                      return join(".TP\n.B \"", for_roff(term), "\"\n", for_roff(meaning), '\n');
                  }};

/// "-o, --output FILE".
std::string spelling(const Flag& flag) {
    return join(flag.alias, flag.alias.empty() ? "" : ", ", flag.name, flag.value.empty() ? "" : " ",
                flag.value);
}

/// A group that an earlier command has too is only named.
std::string describe(const Markup& markup, const Command& command, const std::vector<Command>& commands) {
    std::string text = markup.section("parallax " + command.name) + markup.paragraph(command.summary + '.') +
                       markup.code(listed(command.examples, "\n"));
    std::map<std::string, std::vector<std::string>> shared_titles;
    for (const FlagGroup& group : command.groups) {
        const Command& first = *std::ranges::find_if(
            commands, [&](const Command& other) { return std::ranges::count(other.groups, group) > 0; });
        if (&first != &command) {
            shared_titles[first.name].push_back(join('"', group.title, '"'));
            continue;
        }
        text += markup.list(group.title);
        for (const Flag& flag : group.flags)
            text += markup.entry(spelling(flag), join(flag.help, flag.required ? " (required)" : ""));
    }
    for (const auto& [name, titles] : shared_titles)
        text += markup.paragraph(join("It also takes these groups of options from parallax ", name, ": ",
                                      listed(titles, ", "), '.'));
    return text;
}

/// The flags in which these options differ from the defaults.
template <class Options>
std::string changes(const Options& options) {
    const auto defaults = make_options<Options>({});
    std::vector<std::string> flags;
    for (const OptionInfo& option : option_schema(options))
        if (const auto value = get_option(options, option.key); value && option.key != "preset" &&
                                                                option.key != "method" &&
                                                                value != get_option(defaults, option.key))
            flags.push_back(join("--", option.key, ' ', *value));
    return flags.empty() ? "The defaults" : listed(flags, " ");
}

template <class Options>
std::string starting_points(const Markup& markup, const std::string& title) {
    std::string text = markup.list(title);
    for (const OptionInfo& option : option_schema<Options>())
        if (option.key == "preset" || option.key == "method")
            for (const Domain::Word& word : option.domain.words)
                text += markup.entry(join("--", option.key, ' ', word.text),
                                     changes(make_options<Options>({{option.key, word.text}})));
    return text;
}

std::string body(const Markup& markup, const std::vector<Command>& commands) {
    std::string text = markup.paragraph(
        "A default stands in square brackets. For the options of flow and stereo it is that of the preset "
        "balanced, and the section on presets and methods lists what the others change. An option that does "
        "not apply is refused. A failure prints one line on standard error and exits with the status 1.");
    for (const Command& command : commands)
        text += describe(markup, command, commands);
    return text + markup.section("Presets and methods") +
           markup.paragraph("Each starts from these values where they differ from the defaults.") +
           starting_points<FlowOptions>(markup, "Flow") + starting_points<StereoOptions>(markup, "Stereo") +
           markup.section("Environment") + markup.list("Variables") +
           markup.entry("PARALLAX_CORE_ONLY=1", "Has the effect of --core-only, in any program that uses the "
                                                "library");
}

} // namespace

std::string markdown_page(const std::vector<Command>& commands) {
    std::vector<std::string> links;
    links.reserve(commands.size());
    for (const Command& command : commands)
        links.push_back(join('[', command.name, "](#parallax-", replaced(command.name, " ", "-"), ')'));
    return join("<!-- Generated. To renew it: cmake --build build --target renew_reference -->\n",
                "# Reference of options\n\n", listed(links, ", "),
                ", [presets and methods](#presets-and-methods).\n", body(markdown, commands));
}

std::string man_page(const std::vector<Command>& commands) {
    std::string text = join(R"(.TH PARALLAX 1 "" "parallax )", version(), "\"\n.nh\n.ad l\n",
                            ".SH NAME\nparallax \\- ", Program().summary, '\n',
                            ".SH SYNOPSIS\n.B parallax\n.I command\n.RI [ argument ...]\n.SH DESCRIPTION\n");
    for (const Command& command : commands)
        text += roff.entry(command.name, command.summary);
    return text + body(roff, commands) + roff.section("See also") +
           roff.paragraph("The manual is installed in share/doc/parallax; start with command-line.md.");
}

} // namespace parallax::tools
