// Turning errno into an exception.
#pragma once

#include <cerrno>
#include <system_error>

namespace parallax::os {

[[noreturn]] inline void throw_error(int code = errno) {
    throw std::system_error(code, std::generic_category());
}

/// The result of a call that returns -1 when it fails.
template <class Result>
Result checked(Result result) {
    if (result < 0)
        throw_error();
    return result;
}

} // namespace parallax::os
