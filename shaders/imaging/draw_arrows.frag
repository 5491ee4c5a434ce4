// An outlined arrow, from the distance to its strokes.
uniform float opacity;
uniform vec3 arrow_colour;

in vec2 position;
flat in float arrow_length;

layout(location = 0) out vec4 colour;

float distance_to_stroke(vec2 point, vec2 start, vec2 end) {
    vec2 stroke = end - start;
    float share = clamp(dot(point - start, stroke) / max(dot(stroke, stroke), 1e-6), 0.0, 1.0);
    return distance(point, start + share * stroke);
}

void main() {
    vec2 folded = vec2(position.x, abs(position.y));
    vec2 tip = vec2(arrow_length, 0.0);
    vec2 barb = tip + min(0.4 * arrow_length, 6.0) * vec2(-1.0, 0.55);
    float away = min(distance_to_stroke(folded, vec2(0.0), tip), distance_to_stroke(folded, tip, barb));
    float ink = clamp(1.25 - away, 0.0, 1.0);
    float cover = max(ink, 0.6 * clamp(2.25 - away, 0.0, 1.0));
    if (cover == 0.0)
        discard;
    colour = vec4(arrow_colour * ink / cover, opacity * cover);
}
