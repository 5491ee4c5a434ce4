// What an optimiser charges when neighbours differ in disparity: see parallax::Smoothness. The includer defines
// PENALTY as int or float, and gives `edge` in the unit of `edge_contrast`.
uniform PENALTY step_penalty;
uniform PENALTY jump_penalty;
uniform PENALTY edge_contrast;

// A jump costs less across an edge in the image, but never less than a step.
PENALTY jump_penalty_across(PENALTY edge) {
    return max(jump_penalty * edge_contrast / (edge_contrast + edge), step_penalty);
}
