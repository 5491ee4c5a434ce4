// The weights of one round of support.comp. An invocation finds those of a quad of four pixels in a row, for
// a part of the batch, so that it needs each colour several times.

// The workgroup's left pixels, and then the right ones that they can match.
const int quads = (columns + TWO_SIDED * (columns + disparities)) / 4;
const int parts = int(gl_WorkGroupSize.x) / quads;
const int share = (batch + parts - 1) / parts;

// Rounds alternate between two halves, so that one barrier each is enough.
shared vec4 weights[2][batch][quads];
// With one side, a pixel's total weight is the same at every disparity.
shared vec4 partial_totals[parts][quads];
vec4 partial_total = vec4(0.0);

vec3 centres[4];
vec3 colours[share + 3];

// Arranged so that a subgroup reads one image. The last may have no quad.
int own_quad() {
    return int(gl_LocalInvocationIndex % 16u + gl_LocalInvocationIndex / (16u * parts) * 16u);
}

int own_part() {
    return int(gl_LocalInvocationIndex / 16u % parts);
}

ivec2 own_offset(int round) {
    return first_offset(round) + ivec2(own_part() * share, 0);
}

// Of the invocation's tap `i`, whose colours start at `first_colour`.
void weigh_tap(int round, int i, vec2 offset, int first_colour) {
    int tap = own_part() * share + i;
    float nearness = offset.x <= radius ? distance_falloff * dot(offset, offset) : -1e9;
    vec4 four;
    for (int x = 0; x < 4; ++x) {
        vec3 difference = colours[x + first_colour] - centres[x];
        four[x] = exp2(nearness + colour_falloff * dot(difference, difference));
    }
    if (tap < batch) {
        weights[round & 1][tap][own_quad()] = four;
        partial_total += four;
    }
}

#ifdef FEW_REGISTERS

// At an offset from the quad's first pixel.
vec3 read_colour(ivec3 corner, ivec2 offset) {
    vec2 centre = vec2(origin + corner.xy + ivec2(4 * own_quad(), 0) + offset) + 0.5;
#if TWO_SIDED
    if (4 * own_quad() >= columns) {
        centre.x -= float(columns + disparities - 1 + minimum + corner.z);
        return textureLod(right_guide, centre / vec2(textureSize(right_guide, 0)), 0.0).rgb;
    }
#endif
    return textureLod(guide, centre / vec2(textureSize(guide, 0)), 0.0).rgb;
}

// Holds only one tap's colours, and none between rounds.
void find_weights(ivec3 corner, int round) {
    if (own_quad() >= quads)
        return;
    for (int x = 0; x < 4; ++x)
        centres[x] = read_colour(corner, ivec2(x, 0));
    for (int i = -3; i < share; i += rolled_step()) {
        ivec2 offset = own_offset(round) + ivec2(i, 0);
        for (int x = 0; x < 3; ++x)
            colours[x] = colours[x + 1];
        colours[3] = read_colour(corner, offset + ivec2(3, 0));
        if (i >= 0)
            weigh_tap(round, i, vec2(offset), 0);
    }
}

#else

// The sampler repeats the edge.
void read_from(sampler2D picture, ivec2 first_pixel, int round) {
    vec2 texel = 1.0 / vec2(textureSize(picture, 0));
    vec2 first = vec2(first_pixel) + 0.5;
    if (round == 0)
        for (int x = 0; x < 4; ++x)
            centres[x] = textureLod(picture, (first + vec2(x, 0)) * texel, 0.0).rgb;
    first += vec2(own_offset(round));
    for (int x = 0; x < share + 3; ++x)
        colours[x] = textureLod(picture, (first + vec2(x, 0)) * texel, 0.0).rgb;
}

void read_colours(ivec3 corner, int round) {
    ivec2 first_pixel = origin + corner.xy + ivec2(4 * own_quad(), 0);
#if TWO_SIDED
    if (4 * own_quad() >= columns)
        read_from(right_guide, first_pixel - ivec2(columns + disparities - 1 + minimum + corner.z, 0), round);
    else
#endif
        read_from(guide, first_pixel, round);
}

void find_weights(int round) {
    if (own_quad() >= quads)
        return;
    vec2 offset = vec2(own_offset(round));
    for (int i = 0; i < share; ++i, ++offset.x)
        weigh_tap(round, i, offset, i);
}

#endif
