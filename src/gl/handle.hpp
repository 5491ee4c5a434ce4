// Sole ownership of one OpenGL object.
#pragma once

#include "gl/context_id.hpp"

#include <epoxy/gl.h>

#include <utility>

namespace parallax::gl {

/// `Owner::destroy(name)` deletes the object, but only in its own context: elsewhere the name is not ours.
template <class Owner, class Name = GLuint>
class Handle {
public:
    Handle() = default;
    explicit Handle(Name name) : name_(name), context_(ContextId::current()) {}
    Handle(Handle&& other) noexcept : name_(std::exchange(other.name_, {})), context_(other.context_) {}
    Handle& operator=(Handle&& other) noexcept {
        Handle taken(std::move(other));
        std::swap(name_, taken.name_);
        std::swap(context_, taken.context_);
        return *this;
    }
    ~Handle() {
        if (name_ && context_.is_current())
            Owner::destroy(name_);
    }

    Name get() const { return name_; }

private:
    Name name_{};
    ContextId context_;
};

} // namespace parallax::gl
