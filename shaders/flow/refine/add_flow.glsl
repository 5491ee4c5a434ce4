// Add flow: the base plus the increment, shown to the neighbours and returned.
vec2 add_flow(Pixel pixel) {
    vec2 flow = pixel.base + pixel.increment;
    flow_u[pixel.index] = flow.x;
    flow_v[pixel.index] = flow.y;
    return flow;
}
