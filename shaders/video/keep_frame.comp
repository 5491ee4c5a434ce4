// Copies one of the caller's frames to a texture that can be filtered precisely, whatever its own format.
#include "imaging/input.glsl"

layout(local_size_x = 32, local_size_y = 8) in;

uniform sampler2D frame;
uniform int encoding;
uniform float white;
uniform ivec2 size;
uniform writeonly image2D kept;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (inside(pixel, size))
        imageStore(kept, pixel, vec4(read_colour(frame, encoding, pixel) / (255.0 * white), 1.0));
}
