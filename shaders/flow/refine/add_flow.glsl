// Add flow: the base plus the increment, which is what the neighbours see and, in the end, the result.
void add_flow(Pixel pixel) {
    flow_u[pixel.index] = pixel.base.x + pixel.increment.x;
    flow_v[pixel.index] = pixel.base.y + pixel.increment.y;
}
