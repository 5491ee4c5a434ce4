// The application that parallax is a guest in: its context, its textures and its scene.
#pragma once

#include "embedding/native_context.hpp"

#include <parallax/draw.hpp>
#include <parallax/flow.hpp>
#include <parallax/stereo.hpp>

#include <epoxy/gl.h>

#include <string>
#include <vector>

namespace parallax::test {

/// For comparisons, which show the other side when they fail.
inline const std::string nothing;

/// A debug context of the host's own making. Current on return.
class HostContext : public NativeContext {
public:
    explicit HostContext(Profile profile = Profile::core);
    ~HostContext() { release(); }

    /// The errors and warnings since the last call, one a line.
    std::string take_complaints();

private:
    std::string complaints_;
};

/// Its rows of 8-bit samples are not aligned to anything.
inline constexpr Size odd_size{33, 27};

/// Smooth grey texture of 8 bits, moved right by `shift`. Every channel holds it.
Image scene(Size size, float shift, int channels = 1);

/// As a careless host makes it: mutable, with the default filter that wants mipmaps and none of those. It
/// lives as long as the context. `pixels` are 8-bit grey or RGB.
TextureView host_texture(GLenum format, Size size, const Image& pixels = {}, int level = 0);

GLuint host_framebuffer(TextureView colour);

/// Over one channel, and away from the border.
float median_of(const Image& values, int channel = 0);

StereoOptions small_stereo_options();

} // namespace parallax::test
