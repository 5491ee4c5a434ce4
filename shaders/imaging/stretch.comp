// Copies a picture so that its black becomes 0 and its white 1.
layout(local_size_x = 32, local_size_y = 8) in;

uniform sampler2D picture;
uniform ivec2 size;
uniform float black, gain;
uniform writeonly image2D stretched;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!inside(pixel, size))
        return;
    vec4 texel = texelFetch(picture, pixel, 0);
    imageStore(stretched, pixel, vec4((texel.rgb - black) * gain, texel.a));
}
