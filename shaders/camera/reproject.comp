// Depth, and points in the ideal left camera's axes, from disparity.
// variant: POINTS=0
// variant: POINTS=1
layout(local_size_x = 32, local_size_y = 8) in;

uniform sampler2D disparity;
uniform ivec2 size;
// The disparity of a point at infinity, and the focal length times the baseline.
uniform float infinite_disparity, depth_scale;
layout(r32f) uniform writeonly image2D depth;

#if POINTS
uniform sampler2D confidence;
uniform float least_confidence;
uniform vec2 focal_length, principal_point;
layout(rgba32f) uniform writeonly image2D points;
#endif

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!inside(pixel, size))
        return;
    float unknown = uintBitsToFloat(0x7f800000u);
    float parallax = texelFetch(disparity, pixel, 0).r - infinite_disparity;
    bool known = is_finite(parallax) && parallax > 0.0;
    float z = known ? depth_scale / parallax : unknown;
    imageStore(depth, pixel, vec4(z));
#if POINTS
    bool trusted = known && texelFetch(confidence, pixel, 0).r >= least_confidence;
    imageStore(points, pixel, trusted ? vec4((pixel - principal_point) / focal_length * z, z, 1.0) : vec4(unknown));
#endif
}
