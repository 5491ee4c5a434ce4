// Images on the GPU.
//
// Ownership: a TextureView borrows; a Texture and a Download own their GL objects and are move-only.
// Threading: use and destroy the owners on the thread where their Device's context is current; but see
// Download::wait.
// Row order: texel row y is row y of the Image; parallax never flips. Units: see image.hpp.
#pragma once

#include <parallax/export.hpp>
#include <parallax/image.hpp>

#include <memory>

namespace parallax {

/// A GL_TEXTURE_2D by its OpenGL name; 0 means none. Its base level is the image.
struct TextureView {
    unsigned int id = 0;

    explicit operator bool() const { return id != 0; }
};

/// A texture made by a Device, for callers who make none of their own.
class PARALLAX_API Texture {
public:
    Texture();
    Texture(Texture&& other) noexcept;
    Texture& operator=(Texture&& other) noexcept;
    ~Texture();

    Size size() const;
    TextureView view() const;
    /// A view does not keep its Texture alive. That of a temporary, such as `device.upload(image)`, serves as
    /// an argument but must not be stored: OpenGL will give its name to another texture.
    operator TextureView() const { return view(); }

private:
    friend class Device;
    struct State;
    std::unique_ptr<State> state_;
};

/// A copy to host memory that is under way. The texture may be reused as soon as the copy has been asked for.
class PARALLAX_API Download {
public:
    Download(Download&& other) noexcept;
    Download& operator=(Download&& other) noexcept;
    ~Download();

    /// Whether `image()` would return without waiting. Never waits.
    bool ready() const;
    /// Returns when the copy is complete. From then on the Download may be used and destroyed on any thread,
    /// for as long as its Device and context live, so that another thread can do the work of `image()`.
    void wait();
    /// Waits for the GPU if it has to.
    Image image() const;

private:
    friend class Device;
    struct State;
    explicit Download(std::unique_ptr<State> state);
    const State& state() const;
    std::unique_ptr<State> state_;
};

} // namespace parallax
