// Finds strays: things that move further than their own size, which a pyramid loses. They leave an unexplained
// spot in both frames. A workgroup takes its tile's worst spot, and tries every place within reach.
#include "video/pair.glsl"

const int tile_side = 8, lanes = tile_side * tile_side;
layout(local_size_x = tile_side, local_size_y = tile_side) in;

// As stray_cells.comp writes them.
uniform sampler2DArray cells;
// In pixels.
uniform int cell_side;
// For each tile, its stray's motion, or zero.
layout(rg32f) uniform writeonly image2DArray strays;

// In cells. Each invocation searches one column, several places at a time, since those share their reads.
const int reach = lanes / 2, places_at_once = 8;
const int radius = 3, window_side = 2 * radius + 1;
// How unexplained a spot's middle 3x3 cells must be.
const float least_unexplained = 0.3;
// The weight of an explained cell in the window, and how fast weights fall with the squared distance.
const float context_weight = 0.046;
const float window_falloff = 0.07;
// In grey levels: the cost of landing on cells that have a partner already.
const float taken_cost = 11.0;
// A place that is less unexplained than this is a rival. A stray matches better than any rival by the lead, in
// grey levels; otherwise it is just background that the other frame hides.
const float rival_limit = 0.27;
const float least_lead = 3.5;
const float worst_match = 55.0;

// A cost above the index of what has it, so that atomicMin keeps the cheapest.
shared uint worst_spot, best_place, best_rival, best_shift;
// The colour and the weight.
shared vec4 window[window_side * window_side];

uint ranked(float cost, int index) {
    return uint(min(cost * 256.0, 1e6)) << 12 | uint(index);
}

int index_of(uint rank) {
    return int(rank & 0xfffu);
}

float cost_of(uint rank) {
    return float(rank >> 12) / 256.0;
}

ivec2 in_square(int index, int side) {
    return ivec2(index % side, index / side);
}

vec4 cell_at(int side, ivec2 cell) {
    return texelFetch(cells, ivec3(clamp(cell, ivec2(0), textureSize(cells, 0).xy - 1), side), 0);
}

float unexplained_around(int side, ivec2 cell) {
    float sum = 0.0;
    for (int i = 0; i < 9; ++i)
        sum += cell_at(side, cell + in_square(i, 3) - 1).a;
    return sum / 9.0;
}

float colour_difference(vec4 a, vec4 b) {
    return difference(vec4(a.rgb, 0.0), vec4(b.rgb, 0.0));
}

// Tries the places from this one downwards.
void search(int side, ivec2 spot, int first_place, float total_weight) {
    ivec2 origin = spot + in_square(first_place, lanes) - reach - radius;
    // The difference from the window, and how unexplained the place is.
    vec2 sums[places_at_once];
    for (int place = 0; place < places_at_once; ++place)
        sums[place] = vec2(0.0);
    for (int x = 0; x < window_side; x += rolled_step()) {
        vec4 column[window_side + places_at_once - 1];
        for (int y = 0; y < column.length(); ++y)
            column[y] = cell_at(side, origin + ivec2(x, y));
        for (int y = 0; y < window_side; ++y) {
            vec4 own = window[y * window_side + x];
            for (int place = 0; place < places_at_once; ++place)
                sums[place] += own.a * vec2(colour_difference(own, column[y + place]), column[y + place].a);
        }
    }
    uint best = 0xffffffffu, rival = best;
    for (int place = 0; place < places_at_once; ++place) {
        vec2 mean = sums[place] / total_weight;
        best = min(best, ranked(mean.x + taken_cost * (1.0 - mean.y), first_place + place * lanes));
        rival = min(rival, mean.y < rival_limit ? ranked(mean.x, 0) : rival);
    }
    atomicMin(best_place, best);
    atomicMin(best_rival, rival);
}

// To the best place, and from there by quarters of a cell.
vec2 fine_flow(int shift) {
    vec2 coarse = vec2(in_square(index_of(best_place), lanes) - reach);
    return (coarse + vec2(in_square(shift, tile_side) - tile_side / 2) / 4.0) * float(cell_side);
}

void main() {
    int side = int(gl_WorkGroupID.z), lane = int(gl_LocalInvocationIndex);
    if (lane == 0)
        worst_spot = best_place = best_rival = best_shift = 0xffffffffu;
    barrier();
    atomicMin(worst_spot, ranked(1.0 - unexplained_around(side, ivec2(gl_GlobalInvocationID.xy)), lane));
    barrier();
    ivec2 spot = tile_side * ivec2(gl_WorkGroupID.xy) + in_square(index_of(worst_spot), tile_side);
    bool has_spot = 1.0 - cost_of(worst_spot) >= least_unexplained;
    if (lane < window.length()) {
        ivec2 offset = in_square(lane, window_side) - radius;
        vec4 cell = cell_at(side, spot + offset);
        window[lane] = vec4(cell.rgb, (context_weight + cell.a) * exp2(-window_falloff * dot(offset, offset)));
    }
    barrier();

    float total_weight = 0.0;
    for (int i = 0; i < window.length(); ++i)
        total_weight += window[i].a;
    for (int row = 0; has_spot && row < lanes; row += places_at_once * rolled_step())
        search(1 - side, spot, row * lanes + lane, total_weight);
    barrier();

    float sum = 0.0;
    for (int i = 0; has_spot && i < window.length(); i += rolled_step()) {
        vec2 centre = (vec2(spot + in_square(i, window_side) - radius) + 0.5) * float(cell_side) - 0.5;
        sum += window[i].a * colour_difference(window[i], colour_at(1 - side, centre + fine_flow(lane)));
    }
    atomicMin(best_shift, ranked(sum / total_weight, lane));
    barrier();

    bool is_stray = has_spot && cost_of(best_shift) < min(cost_of(best_rival) - least_lead, worst_match);
    vec2 motion = float(1 - 2 * side) * fine_flow(index_of(best_shift));
    if (lane == 0)
        imageStore(strays, ivec3(gl_WorkGroupID), vec4(is_stray ? motion : vec2(0.0), 0.0, 0.0));
}
