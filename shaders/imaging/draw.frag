// A picture, or a result through a ramp of colours.
// variant: PICTURE=1 FLOW=0
// variant: PICTURE=0 FLOW=1
// variant: PICTURE=0 FLOW=0
#include "imaging/draw_canvas.glsl"
#include "imaging/input.glsl"

uniform float opacity;
uniform int encoding;
// The values, or lengths of motion, at the two ends of the colours.
uniform float range_low, range_high;
uniform vec3 stops[64];
uniform int stop_count;

layout(location = 0) out vec4 colour;

vec3 ramp(float position) {
    float at = clamp(position, 0.0, 1.0) * float(stop_count - 1);
    int index = min(int(at), stop_count - 2);
    return mix(stops[index], stops[index + 1], at - float(index));
}

// From 0 to 255.
vec3 colour_of(ivec2 texel) {
#if PICTURE
    return clamp(read_colour(source, encoding, texel), 0.0, 255.0);
#elif FLOW
    vec2 motion = texelFetch(source, texel, 0).xy;
    if (!is_finite(motion.x + motion.y))
        return vec3(0.0);
    // The wheel takes y as down. Its seam points right, where atan would tell 0 from -0.
    float down = texels_per_pixel.y < 0.0 ? motion.y : -motion.y;
    float turn = down == 0.0 ? (motion.x < 0.0 ? 0.5 : 0.0) : 0.5 + atan(-down, -motion.x) / radians(360.0);
    return mix(vec3(255.0), ramp(turn), min(length(motion) / range_high, 1.0));
#else
    float value = texelFetch(source, texel, 0).x;
    return is_finite(value) ? ramp((value - range_low) / (range_high - range_low)) : vec3(0.0);
#endif
}

void main() {
    ivec2 size = textureSize(source, 0);
    if (!inside(ivec2(floor(to_texture(gl_FragCoord.xy))), size))
        discard;
    // Enlarged texels stay sharp, and reduced ones are averaged so that they do not shimmer.
    const float max_taps = 4.0, rounding_slack = 0.01;
    ivec2 taps = ivec2(clamp(ceil(abs(texels_per_pixel) - rounding_slack), 1.0, max_taps));
    vec3 sum = vec3(0.0);
    for (int y = 0; y < taps.y; ++y)
        for (int x = 0; x < taps.x; ++x) {
            vec2 pixel = gl_FragCoord.xy + (vec2(x, y) + 0.5) / vec2(taps) - 0.5;
            sum += colour_of(clamp(ivec2(to_texture(pixel)), ivec2(0), size - 1));
        }
    colour = vec4(sum / float(255 * taps.x * taps.y), opacity);
}
