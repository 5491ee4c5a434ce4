#include "os/metadata.hpp"

#include <sys/stat.h>
#include <sys/xattr.h>

#include <algorithm>
#include <cerrno>

namespace parallax::os {

std::optional<FileIdentity> identity_of(const std::filesystem::path& file) {
    struct stat status {};
    if (stat(file.c_str(), &status) != 0 || !S_ISREG(status.st_mode))
        return std::nullopt;
    return FileIdentity(status.st_dev, status.st_ino);
}

void set_attribute(const std::filesystem::path& file, const std::string& name, std::string_view text) {
    setxattr(file.c_str(), ("user." + name).c_str(), text.data(), text.size(), 0);
}

std::optional<std::string> attribute_of(const std::filesystem::path& file, const std::string& name) {
    const std::string attribute = "user." + name;
    std::string text(most_attribute_bytes, '\0');
    const ssize_t length = getxattr(file.c_str(), attribute.c_str(), text.data(), text.size());
    if (length < 0 && errno == ENOTSUP)
        return std::nullopt;
    return text.substr(0, std::max<ssize_t>(length, 0));
}

} // namespace parallax::os
