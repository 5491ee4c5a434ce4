// Makes a flow the guess for the next pair, unless it spans a cut.
layout(local_size_x = 32, local_size_y = 8) in;

uniform sampler2D flow, verdict;
uniform ivec2 size;
layout(rg32f) uniform writeonly image2D guess;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!inside(pixel, size))
        return;
    bool is_cut = texelFetch(verdict, ivec2(0), 0).r > 0.0;
    imageStore(guess, pixel, is_cut ? vec4(uintBitsToFloat(0x7f800000u)) : texelFetch(flow, pixel, 0));
}
