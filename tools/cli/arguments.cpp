#include "cli/arguments.hpp"

#include "common/text.hpp"
#include "os/platform.hpp"

#include <algorithm>
#include <filesystem>

namespace parallax::tools {

bool File::is_discarded() const {
    return os::names_null_device(path);
}

bool File::has_extension(std::string_view extension) const {
    return std::ranges::equal(std::filesystem::path(path).extension().string(), extension, {},
                              [](unsigned char letter) { return std::tolower(letter); });
}

void forbid(const std::string& flag, std::string_view needs) {
    refuse(flag, " applies only to ", needs);
}

std::vector<std::string> Arguments::flags() const {
    std::vector<std::string> flags(texts_.size());
    std::ranges::transform(texts_, flags.begin(), [](const auto& entry) { return entry.first; });
    return flags;
}

std::vector<File> Arguments::files(const std::string& flag) const {
    std::vector<File> files;
    if (has(flag))
        for (const std::string& path : texts_.at(flag))
            files.push_back({flag, path});
    return files;
}

std::optional<std::pair<double, double>> Arguments::pair(const std::string& flag, char separator,
                                                         std::string_view form, const Domain& domain,
                                                         bool optional) const {
    if (!has(flag))
        return std::nullopt;
    const std::string both = text(flag);
    const std::size_t split = both.find(separator);
    if (split == std::string::npos)
        refuse(flag, " must be ", form, ", not '", both, "'");
    const auto parse = [&](const std::string& part, double if_left_out) {
        return optional && part.empty() ? if_left_out : domain.parse("each part of " + flag, part);
    };
    return std::pair{parse(both.substr(0, split), domain.low), parse(both.substr(split + 1), domain.high)};
}

void Arguments::forbid(std::initializer_list<const char*> flags, std::string_view needs) const {
    for (const char* flag : flags)
        if (has(flag))
            tools::forbid(flag, needs);
}

} // namespace parallax::tools
