// libpng and libjpeg report an error through a callback that must not return, and an exception must not
// cross their frames.
#pragma once

#include "io/codecs.hpp"

#include <csetjmp>
#include <string>

namespace parallax::io {

class ErrorTrap {
public:
    /// Throws if a callback raises. `calls` is left by longjmp, so it must hold nothing with a destructor.
    template <class Calls>
    void run(Calls calls) {
        if (setjmp(resume_))
            malformed(message_);
        calls();
    }

    [[noreturn]] void raise(const char* message) {
        message_ = message;
        std::longjmp(resume_, 1);
    }

private:
    std::jmp_buf resume_{};
    std::string message_;
};

} // namespace parallax::io
