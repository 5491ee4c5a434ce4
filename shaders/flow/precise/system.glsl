// The normal equations for a small change of the flow: `tensor` is xx, xy, yy and a damping, and `pull` is the
// right-hand side.

vec2 times_tensor(vec4 tensor, vec2 change) {
    return tensor.xy * change.x + tensor.yz * change.y;
}

// In 1 / pixels squared. It keeps a blank picture solvable.
const float least_damping = 1e-5;

vec2 solve(vec4 tensor, vec2 pull) {
    vec2 diagonal = tensor.xz + tensor.w + least_damping;
    return (diagonal.yx * pull - tensor.y * pull.yx) / (diagonal.x * diagonal.y - tensor.y * tensor.y);
}
