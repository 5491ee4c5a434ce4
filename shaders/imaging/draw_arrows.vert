// A rectangle around each arrow of a grid: four vertices an instance.
#include "imaging/draw_canvas.glsl"

// In texels, so that arrows stay on their points when the view pans.
uniform ivec2 first_texel, grid_step;
uniform int columns;
uniform float scale;

// In pixels from the tail, along the arrow and across it.
out vec2 position;
flat out float arrow_length;

// Holds the head and the outline.
const float margin = 6.0;

void main() {
    ivec2 texel = first_texel + grid_step * ivec2(gl_InstanceID % columns, gl_InstanceID / columns);
    vec2 arrow = scale * texelFetch(source, texel, 0).xy / texels_per_pixel;
    arrow_length = length(arrow);
    vec2 along = arrow_length > 0.0 ? arrow / arrow_length : vec2(1.0, 0.0);
    position = vec2(gl_VertexID < 2 ? -margin : arrow_length + margin, gl_VertexID % 2 == 0 ? -margin : margin);

    vec2 pixel = to_framebuffer(vec2(texel) + 0.5) + position.x * along + position.y * vec2(-along.y, along.x);
    vec2 clip = 2.0 * (pixel - viewport_corner) / viewport_size - 1.0;
    gl_Position = vec4(is_finite(arrow_length) ? clip : vec2(2.0), 0.0, 1.0);
}
