// The one exception type that parallax throws. A plain value, safe to pass between threads.
#pragma once

#include <parallax/export.hpp>

#include <stdexcept>
#include <string>

namespace parallax {

/// `what()` is one line that names the cause. The object that threw stays usable.
class PARALLAX_API Error : public std::runtime_error {
public:
    enum class Kind {
        invalid_argument, ///< An option, image or texture that the call cannot take.
        context,          ///< No OpenGL 4.5 context, the wrong one, or one whose state forbids the call.
        out_of_memory,    ///< The GPU refused an allocation, or a limit does not allow it.
        file,             ///< A file that cannot be read, understood or written.
        internal,         ///< A fault of parallax or of the driver.
    };

    Error(Kind kind, const std::string& message) : std::runtime_error(message), kind_(kind) {}

    Kind kind() const noexcept { return kind_; }

private:
    Kind kind_;
};

} // namespace parallax
