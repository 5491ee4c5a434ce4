// Smoothness: how strongly a pixel is tied to its right and lower neighbours.
uniform float smoothness_weight;
// flow::RefineTuning explains these.
uniform float edge_falloff;
uniform float smoothness_epsilon;
uniform float smoothness_concavity;

// The derivative of a penalty that is quadratic below sqrt(epsilon), then linear, then logarithmic beyond
// 1 / concavity: outliers and boundaries cost little.
float robust_weight(float squared, float epsilon, float concavity) {
    float reciprocal = inversesqrt(squared + epsilon);
    return reciprocal * reciprocal / (reciprocal + concavity);
}

void smoothness(Pixel pixel, float edge_strength) {
    vec2 flow = pixel.base + pixel.increment;
    vec4 change = vec4(flow_at(pixel.index + 1) - flow, flow_at(pixel.index + pitch) - flow) * pixel.linked.yyww;
    diffusivity[pixel.index] = smoothness_weight * exp2(-edge_falloff * edge_strength) *
                               robust_weight(dot(change, change), smoothness_epsilon, smoothness_concavity);
}
