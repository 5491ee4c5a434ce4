// The one exception type that parallax throws. A plain value, safe to pass between threads.
#pragma once

#include <parallax/export.hpp>

#include <cstddef>
#include <stdexcept>
#include <string>
#include <utility>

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
    /// Refuses an option. The message is `name`, a space and `complaint`.
    Error(std::string key, const std::string& name, const std::string& complaint)
        : std::runtime_error(name + ' ' + complaint), kind_(Kind::invalid_argument), key_(std::move(key)),
          name_length_(name.size()) {}

    Kind kind() const noexcept { return kind_; }
    /// The option at fault, as options.hpp spells it. Empty if the fault is not an option's.
    const std::string& key() const noexcept { return key_; }
    /// The message with a front end's own spelling of that option, such as "--patch-size".
    std::string naming(const std::string& option) const {
        return key_.empty() ? what() : option + (what() + name_length_);
    }

private:
    Kind kind_;
    std::string key_;
    std::size_t name_length_ = 0;
};

} // namespace parallax
