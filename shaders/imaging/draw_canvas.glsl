// The map between a framebuffer's pixels and the texture that is drawn.
uniform sampler2D source;
uniform vec2 viewport_corner, viewport_size;
// The texture's position at the viewport's lower left corner.
uniform vec2 origin;
// Its y is negative where row 0 is at the top.
uniform vec2 texels_per_pixel;

vec2 to_texture(vec2 pixel) {
    return origin + (pixel - viewport_corner) * texels_per_pixel;
}

vec2 to_framebuffer(vec2 texel) {
    return viewport_corner + (texel - origin) / texels_per_pixel;
}
