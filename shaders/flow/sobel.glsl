// Sobel gradients of the source image. They are cheaper to recompute for each patch than to store and load.
#include "flow/level.glsl"

// Each bilinear tap at a pixel's corner averages four pixels, so four taps make up the 3x3 kernels.
vec2 sobel(vec2 position) {
    float falling = source_at(position + vec2(0.5, 0.5)) - source_at(position - vec2(0.5, 0.5));
    float rising = source_at(position + vec2(0.5, -0.5)) - source_at(position - vec2(0.5, -0.5));
    return 0.5 * vec2(falling + rising, falling - rising);
}
