#include "os/library.hpp"

#include <dlfcn.h>

namespace parallax::os {

Library::Library(const std::filesystem::path& file)
    : handle_(dlopen(file.c_str(), RTLD_LAZY | RTLD_LOCAL)), failure_(handle_ ? "" : dlerror()) {}

std::string Library::file_name(const std::string& name, int major_version) {
    return "lib" + name + ".so." + std::to_string(major_version);
}

void* Library::find(const char* function) const {
    return dlsym(handle_, function);
}

} // namespace parallax::os
