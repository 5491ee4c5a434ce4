// The Windows API, with owners for its handles and exceptions for its errors.
#pragma once

#include "os/file.hpp"

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <cstdint>
#include <memory>
#include <system_error>

namespace parallax::os {

[[noreturn]] inline void throw_error(DWORD code = GetLastError()) {
    throw std::system_error(static_cast<int>(code), std::system_category());
}

[[noreturn]] inline void throw_error(std::errc code) {
    throw std::system_error(std::make_error_code(code));
}

inline void check(BOOL succeeded) {
    if (!succeeded)
        throw_error();
}

/// As on Linux, holding a file open stops nobody else from using it.
inline constexpr DWORD share_all = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;

struct HandleCloser {
    void operator()(HANDLE handle) const { CloseHandle(handle); }
};
using OwnedHandle = std::unique_ptr<void, HandleCloser>;

/// Null, with the last error set, if the file could not be opened.
inline OwnedHandle open_file(const std::filesystem::path& path, DWORD access, DWORD creation = OPEN_EXISTING,
                             DWORD attributes = FILE_ATTRIBUTE_NORMAL) {
    const HANDLE opened =
        CreateFileW(path.c_str(), access, share_all, nullptr, creation, attributes, nullptr);
    return OwnedHandle(opened == INVALID_HANDLE_VALUE ? nullptr : opened);
}

/// Throws the last error for a null handle.
inline File as_file(OwnedHandle handle) {
    check(handle != nullptr);
    return File(reinterpret_cast<std::intptr_t>(handle.release()));
}

inline HANDLE handle_of(const File& file) {
    return reinterpret_cast<HANDLE>(file.native());
}

} // namespace parallax::os
