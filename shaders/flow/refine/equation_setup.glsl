// Equation setup: a pixel's 2x2 system for its increment, with the robust weights frozen.
uniform float intensity_weight;
uniform float gradient_weight;
// flow::RefineTuning explains these.
uniform float data_epsilon;
uniform float data_concavity;
uniform float anchor;

struct Equation {
    // To the left, right, upper and lower neighbour.
    vec4 links;
    // The symmetric inverse matrix: xx, xy, yy.
    vec3 inverse;
    // The right-hand side without the neighbours' flows.
    vec2 constant;
};

void add_constraint(vec3 constraint, float weight, inout vec3 matrix, inout vec2 constant) {
    matrix += weight * constraint.xxy * constraint.xyy;
    constant -= weight * constraint.z * constraint.xy;
}

Equation equation_setup(Pixel pixel, Constraints constraints) {
    int i = pixel.index;
    vec4 links = pixel.linked * vec4(diffusivity[i - 1], diffusivity[i], diffusivity[i - pitch], diffusivity[i]);
    float coupling = dot(links, vec4(1.0));
    float diagonal = coupling + anchor;
    vec3 matrix = vec3(diagonal, 0.0, diagonal);
    vec2 constant = -coupling * pixel.base;

    vec3 residuals = vec3(pixel.increment, 1.0) *
                     mat3(constraints.intensity, constraints.gradient_x, constraints.gradient_y);
    float intensity = intensity_weight * robust_weight(residuals.x * residuals.x, data_epsilon, data_concavity);
    float gradient = gradient_weight * robust_weight(dot(residuals.yz, residuals.yz), data_epsilon, data_concavity);
    add_constraint(constraints.intensity, intensity, matrix, constant);
    add_constraint(constraints.gradient_x, gradient, matrix, constant);
    add_constraint(constraints.gradient_y, gradient, matrix, constant);

    // The floor is the determinant's exact lower bound, which rounding could otherwise undercut.
    float determinant = max(matrix.x * matrix.z - matrix.y * matrix.y, diagonal * (matrix.x + matrix.z - diagonal));
    // A zero inverse holds the rim at the base flow.
    float scale = is_within(pixel, 1) ? 1.0 / determinant : 0.0;
    return Equation(links, vec3(matrix.z, -matrix.y, matrix.x) * scale, constant);
}
