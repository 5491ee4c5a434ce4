// Takes the results away from the pixels outside a mask.
// variant: CONFIDENCE=1 CARRIED=0
// variant: CONFIDENCE=0 CARRIED=1
layout(local_size_x = 32, local_size_y = 8) in;

uniform sampler2DArray masks;
uniform int layer;
uniform ivec2 size;
// With CARRIED, the mask lies on the other picture, and this is the flow from there.
uniform sampler2D opposite;
layout(rg32f) uniform image2D flow;
layout(r32f) uniform writeonly image2D confidence;

// In pixels: how far a round trip may miss.
const float tolerance = 2.0;

bool is_inside(ivec2 pixel) {
#if CARRIED
    vec2 motion = imageLoad(flow, pixel).xy;
    pixel += ivec2(round(motion));
    if (!inside(pixel, size) || !(length(motion + texelFetch(opposite, pixel, 0).xy) < tolerance))
        return false;
#endif
    return texelFetch(masks, ivec3(pixel, layer), 0).r > 0.0;
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!inside(pixel, size) || is_inside(pixel))
        return;
    imageStore(flow, pixel, vec4(infinity()));
#if CONFIDENCE
    imageStore(confidence, pixel, vec4(0.0));
#endif
}
