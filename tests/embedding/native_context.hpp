// A context that is made without parallax's help, by egl_context.cpp or wgl_context.cpp.
#pragma once

#include <memory>

namespace parallax::test {

enum class Profile { core, compatibility, es };

/// A debug context on the device that parallax would choose.
class NativeContext {
public:
    explicit NativeContext(Profile profile);
    NativeContext(const NativeContext&) = delete;
    NativeContext& operator=(const NativeContext&) = delete;
    ~NativeContext();

    /// Throws if the window system refuses.
    void make_current() const;
    void release() const;
    bool is_current() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace parallax::test
