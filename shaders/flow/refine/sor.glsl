// Successive over-relaxation. A pixel's neighbours are all of the other colour, so a half-sweep has no race.
uniform float over_relaxation;

void sor(inout Pixel pixel, Equation equation) {
    int i = pixel.index;
    vec2 rhs = equation.constant +
               mat4x2(flow_at(i - 1), flow_at(i + 1), flow_at(i - pitch), flow_at(i + pitch)) * equation.links;
    vec2 solution = equation.inverse.xy * rhs.x + equation.inverse.yz * rhs.y;
    pixel.increment += over_relaxation * (solution - pixel.increment);
}
