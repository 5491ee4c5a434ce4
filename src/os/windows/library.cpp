#include "os/library.hpp"

#include "os/windows/win32.hpp"

namespace parallax::os {

Library::Library(const std::filesystem::path& file) : handle_(LoadLibraryW(file.c_str())) {
    if (const auto code = static_cast<int>(GetLastError()); !handle_)
        failure_ = file.string() + ": " + std::system_category().message(code);
}

std::string Library::file_name(const std::string& name, int major_version) {
    return name + '-' + std::to_string(major_version) + ".dll";
}

void* Library::find(const char* function) const {
    return reinterpret_cast<void*>(GetProcAddress(static_cast<HMODULE>(handle_), function));
}

} // namespace parallax::os
