// An outlined arrow, from the distance to its strokes.
uniform float opacity;
uniform vec3 arrow_colour;

in vec2 position;
flat in float arrow_length;

layout(location = 0) out vec4 colour;

// The head's length as a share of the arrow's, its most in pixels, and its half width over its length.
const float head_share = 0.4;
const float longest_head = 6.0;
const float head_slope = 0.55;
// In pixels from a stroke: where the ink, and the dark outline, have faded out.
const float ink_reach = 1.25;
const float outline_reach = 2.25;
const float outline_opacity = 0.6;

float distance_to_stroke(vec2 point, vec2 start, vec2 end) {
    vec2 stroke = end - start;
    float share = clamp(dot(point - start, stroke) / max(dot(stroke, stroke), 1e-6), 0.0, 1.0);
    return distance(point, start + share * stroke);
}

void main() {
    vec2 folded = vec2(position.x, abs(position.y));
    vec2 tip = vec2(arrow_length, 0.0);
    vec2 barb = tip + min(head_share * arrow_length, longest_head) * vec2(-1.0, head_slope);
    float away = min(distance_to_stroke(folded, vec2(0.0), tip), distance_to_stroke(folded, tip, barb));
    float ink = clamp(ink_reach - away, 0.0, 1.0);
    float cover = max(ink, outline_opacity * clamp(outline_reach - away, 0.0, 1.0));
    if (cover == 0.0)
        discard;
    colour = vec4(arrow_colour * ink / cover, opacity * cover);
}
