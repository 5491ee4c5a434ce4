// The facts that differ between the operating systems.
#pragma once

#include <string_view>

namespace parallax::os {

#ifdef _WIN32

inline constexpr std::string_view cuda_library = "nvcuda.dll";
/// Windows stops the other threads before any library's exit handlers run.
inline constexpr bool threads_run_during_exit = false;

inline bool names_null_device(std::string_view path) {
    return path == "NUL" || path == "nul";
}

#else

inline constexpr std::string_view cuda_library = "libcuda.so.1";
inline constexpr bool threads_run_during_exit = true;

inline bool names_null_device(std::string_view path) {
    return path == "/dev/null";
}

#endif

} // namespace parallax::os
