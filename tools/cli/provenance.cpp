#include "cli/provenance.hpp"

#include "cli/report.hpp"
#include "common/text.hpp"

#include <sys/xattr.h>

#include <algorithm>
#include <array>
#include <mutex>

namespace parallax::tools {
namespace {

constexpr const char* attribute = "user.parallax.settings";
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
    setxattr(file.c_str(), attribute, text.data(), text.size(), 0);
}

void Provenance::require_of(const std::string& file) const {
    std::string text(4096, '\0');
    const ssize_t length = getxattr(file.c_str(), attribute, text.data(), text.size());
    if (static std::once_flag once; length < 0 && errno == ENOTSUP)
        std::call_once(once, print_warning,
                       file + ": this file system cannot keep the settings that a file was made with, "
                              "so --skip-existing takes them to be the same");
    text.resize(std::max<ssize_t>(length, 0));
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
