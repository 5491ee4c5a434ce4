// Derivatives: the linearised constancy constraints, each c with dot(c, vec3(increment, 1)) = 0.
uniform float contrast_floor;

struct Constraints {
    vec3 intensity;
    vec3 gradient_x;
    vec3 gradient_y;
    float edge_strength;
};

// Dividing by the gradient measures a residual in pixels, so strong edges do not outweigh weak texture.
vec3 normalised(vec3 constraint, float weight) {
    return constraint * (weight * inversesqrt(dot(constraint.xy, constraint.xy) + contrast_floor));
}

float slope_along(int index, int step) {
    return 0.5 * (mean_image[index + step] - mean_image[index - step]);
}

Constraints derivatives(Pixel pixel) {
    int i = pixel.index;
    vec2 gradient = vec2(slope_along(i, 1), slope_along(i, pitch));
    float xx = 0.5 * (slope_along(i + 1, 1) - slope_along(i - 1, 1));
    float xy = 0.5 * (slope_along(i + pitch, 1) - slope_along(i - pitch, 1));
    float yy = 0.5 * (slope_along(i + pitch, pitch) - slope_along(i - pitch, pitch));
    float xt = 0.5 * (temporal_difference[i + 1] - temporal_difference[i - 1]);
    float yt = 0.5 * (temporal_difference[i + pitch] - temporal_difference[i - pitch]);

    return Constraints(normalised(vec3(gradient, temporal_difference[i]), pixel.data_weight),
                       normalised(vec3(xx, xy, xt), pixel.data_weight),
                       normalised(vec3(xy, yy, yt), pixel.data_weight), is_within(pixel, 1) ? length(gradient) : 0.0);
}
