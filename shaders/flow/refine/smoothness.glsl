// Smoothness: how strongly a pixel is tied to its right and lower neighbours.
uniform float smoothness_weight;
// flow::RefineTuning explains these.
uniform float edge_falloff;
uniform vec2 smoothness_penalty;

// The derivative of a penalty that is quadratic below sqrt(shape.x), then linear, then logarithmic beyond
// 1 / shape.y: outliers and boundaries cost little.
float robust_weight(float squared, vec2 shape) {
    float reciprocal = inversesqrt(squared + shape.x);
    return reciprocal * reciprocal / (reciprocal + shape.y);
}

void smoothness(Pixel pixel, float edge_strength) {
    vec2 flow = pixel.base + pixel.increment;
    vec4 change = vec4(flow_at(pixel.index + 1) - flow, flow_at(pixel.index + pitch) - flow) * pixel.linked.yyww;
    diffusivity[pixel.index] = smoothness_weight * exp2(-edge_falloff * edge_strength) *
                               robust_weight(dot(change, change), smoothness_penalty);
}
