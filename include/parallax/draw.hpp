// Showing pictures and results in the caller's framebuffer.
//
// Ownership: a Painter owns its shaders and is move-only; textures and framebuffers are only borrowed for a
// call. Threading and host state: as its Device. No call waits for the GPU.
// Units: a Canvas is in the framebuffer's pixels; regions, motions and disparities are in the texture's.
// Row order: row 0 is drawn at the bottom, as OpenGL renders it, unless the Canvas says `top_down`.
#pragma once

#include <parallax/colour.hpp>
#include <parallax/device.hpp>

#include <array>
#include <memory>
#include <optional>

namespace parallax {

/// A rectangle of a texture, from the outer corner of texel (0, 0). It may reach beyond the texture.
struct Region {
    float x = 0;
    float y = 0;
    float width = 0;
    float height = 0;
};

/// Where to draw. Only the framebuffer's first draw buffer is written, and colours are stored as they are,
/// with no conversion to sRGB. The texture that is drawn must not be attached to it.
struct Canvas {
    /// By its OpenGL name; 0 is the window.
    unsigned int framebuffer = 0;
    /// The rectangle to fill, as for glViewport.
    int x = 0;
    int y = 0;
    Size size;
    /// Row 0 at the top, for textures that came from files.
    bool top_down = false;
    /// What is stretched over the rectangle, for zooming and panning; by default the whole texture. Pixels
    /// beyond the texture are left alone.
    std::optional<Region> region;
    /// 0 to 1: how much the drawing covers what is there.
    float opacity = 1;
};

struct ArrowStyle {
    /// About how far apart the arrows start, in the framebuffer's pixels; 4 to 1024.
    float spacing = 24;
    /// An arrow's length over its motion's; above 0, and at most 1000.
    float scale = 1;
    /// Red, green and blue from 0 to 1. A dark outline keeps arrows visible on any ground.
    std::array<float, 3> colour = {1, 1, 1};
};

/// Unknown values are black, and have no arrow. The colours are those of parallax::io.
class PARALLAX_API Painter {
public:
    explicit Painter(Device& device);
    Painter(Painter&& other) noexcept;
    Painter& operator=(Painter&& other) noexcept;
    ~Painter();

    /// Any texture that a pipeline takes as an image.
    void draw_picture(const Canvas& canvas, TextureView picture);
    /// The Middlebury wheel: hue is the direction on the screen, and saturation is full at `full_motion`.
    void draw_flow(const Canvas& canvas, TextureView flow, float full_motion);
    /// Over what is there: from points on a grid to where they move.
    void draw_arrows(const Canvas& canvas, TextureView flow, const ArrowStyle& style = {});
    void draw_disparity(const Canvas& canvas, TextureView disparity, ColourRange range,
                        ColourMap map = ColourMap::turbo);
    /// From black at 0 to white at 1.
    void draw_confidence(const Canvas& canvas, TextureView confidence);

private:
    struct State;
    State& state() const;
    std::unique_ptr<State> state_;
};

} // namespace parallax
