#include "cli/provenance.hpp"

#include "cli/report.hpp"
#include "common/text.hpp"
#include "os/metadata.hpp"

#include <algorithm>
#include <array>
#include <mutex>

namespace parallax::tools {
namespace {

constexpr const char* attribute = "parallax.settings";
// Then a line for each flag, with its value.
constexpr std::string_view first_line = "1\n";

constexpr std::array<std::string_view, 11> indifferent_flags{
    "--frames", "--skip-existing", "--each", "--shard",    "--device",   "--core-only",
    "--timing", "--save-options",  "--json", "--left-map", "--right-map"};

} // namespace

Provenance::Provenance(const Arguments& arguments, const Job& job) {
    for (const std::string& flag : arguments.flags())
        if (flag.starts_with("--") && std::ranges::count(indifferent_flags, flag) == 0 && !job.writes(flag))
            set(flag, arguments.text(flag));
    // A job may be resumed from another folder.
    for (const File& input : job.other_inputs)
        if (input)
            set(input.flag, std::filesystem::path(input.path).filename().string());
}

void Provenance::set(const std::string& flag, const std::string& text) {
    if (text.empty())
        flags_.erase(flag);
    else
        std::ranges::replace(flags_[flag] = text, '\n', ' ');
}

void Provenance::record(const std::string& file) const {
    std::string text(first_line);
    for (const auto& [flag, value] : flags_)
        text += join(flag, ' ', value, '\n');
    os::set_attribute(file, attribute, text);
}

void Provenance::require_of(const std::string& file) const {
    const std::optional<std::string> stored = os::attribute_of(file, attribute);
    if (static std::once_flag once; !stored)
        std::call_once(once, print_warning,
                       file + ": this file system cannot keep the settings that a file was made with, "
                              "so --skip-existing takes them to be the same");
    const std::string text = stored.value_or("");
    if (!text.starts_with(first_line))
        return;
    Settings earlier;
    std::istringstream lines(text.substr(first_line.size()));
    for (std::string flag; std::getline(lines, flag, ' ');)
        std::getline(lines, earlier[flag]);

    const auto spell = [](const Settings& flags, const std::string& flag) {
        const auto found = flags.find(flag);
        return found == flags.end()      ? "no " + flag
               : found->second == "true" ? flag
                                         : join(flag, ' ', found->second);
    };
    for (const Settings& flags : {earlier, flags_})
        for (const auto& [flag, value] : flags)
            if (spell(earlier, flag) != spell(flags_, flag))
                refuse(file, " was made with ", spell(earlier, flag), ", and this job has ",
                       spell(flags_, flag), "; leave out --skip-existing, or write elsewhere");
}

} // namespace parallax::tools
