// Sole ownership of one OpenGL object.
#pragma once

#include "gl/workarounds.hpp"

#include <epoxy/gl.h>

#include <utility>

namespace parallax::gl {

/// `Owner::destroy(name)` deletes the object.
template <class Owner, class Name = GLuint>
class Handle {
public:
    Handle() = default;
    explicit Handle(Name name) : name_(name) {}
    Handle(Handle&& other) noexcept : name_(std::exchange(other.name_, {})) {}
    Handle& operator=(Handle&& other) noexcept {
        Handle taken(std::move(other));
        std::swap(name_, taken.name_);
        return *this;
    }
    ~Handle() {
        if (name_ && workaround::context_is_current())
            Owner::destroy(name_);
    }

    Name get() const { return name_; }

private:
    Name name_{};
};

} // namespace parallax::gl
