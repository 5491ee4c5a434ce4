// An OpenGL context without a window, through EGL or, on Windows, WGL. Link parallax::headless.
//
// Ownership: a HeadlessContext owns its context; destroy Devices, pipelines and textures before it.
// Threading: it is current on the thread that made it; make one for each thread. Nothing here works on a
// thread where a GLX context is current. Units and row order: none apply.
#pragma once

#include <parallax/export.hpp>

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace parallax {

struct HeadlessDevice {
    /// What HeadlessContext takes. Hardware comes before software.
    int index = 0;
    std::string renderer;
    bool software = false;
};

/// The devices that offer OpenGL 4.5. The thread's current context stays current.
PARALLAX_API std::vector<HeadlessDevice> list_headless_devices();

class PARALLAX_API HeadlessContext {
public:
    /// Makes a context current on this thread: on the given device, or else on the first, which is a software
    /// renderer only if no GPU works. Throws an Error that says what to install if there is none.
    explicit HeadlessContext(std::optional<int> device_index = std::nullopt);
    HeadlessContext(HeadlessContext&& other) noexcept;
    HeadlessContext& operator=(HeadlessContext&& other) noexcept;
    ~HeadlessContext();

    const HeadlessDevice& device() const;
    /// Needed only after another context was made current on this thread.
    void make_current();

private:
    struct State;
    const State& state() const;
    std::unique_ptr<State> state_;
};

} // namespace parallax
