// Makes each tile's shortlist. The blocks in and around a tile vote, from the sum of the coarse volume's four
// paths, and the runs with the most votes are listed. A workgroup has 4x2 tiles.
// variant: MAX_DEPTH=64
// variant: MAX_DEPTH=512
#include "gpu/unroll.glsl"
#include "stereo/volume.glsl"

#include "stereo/ranking.glsl"
#include "stereo/shortlist.glsl"

#include "stereo/group_ranking.glsl"

const int tile_blocks = tile_pixels / 4;
const ivec2 tiles = ivec2(4, 2);
// With a block all around.
layout(local_size_x = 4 * tile_blocks + 2, local_size_y = 2 * tile_blocks + 2) in;

layout(std430) restrict readonly buffer Paths { uvec4 paths[]; };
layout(std430) restrict writeonly buffer Shortlists { uvec4 shortlists[]; };

// A block gives its best run 1. These are for the runs beside that, and for the best along the vertical paths.
const float neighbour_vote = 0.15, upright_vote = 0.35;
// The excess over the best run's cost that halves a neighbour's vote.
const float neighbour_halving = 33.0;
// What the votes of a block count in the tiles beside its own.
const float outside_share = 0.4;
// A surface may reach into the next run, which gets this share of a run's votes.
const float spill = 0.05;

// With a spare at each end. The odd length spreads the banks.
shared uint votes[tiles.x * tiles.y][MAX_DEPTH + 3];

// By all four paths, and by the two vertical ones, along which a pole wins even where it loses across.
void rank_runs(ivec2 block, out Ranking overall, out Ranking upright) {
    GroupRanking rankings[2] = {empty_group_ranking, empty_group_ranking};
    for (int first = 0; first < depth; first += 16) {
        uvec2 sums[4];
        for (int i = 0; i < 4; ++i)
            sums[i] = half_exponent + 8u * split_pairs(padding_mask(first + 4 * i));
        for (int axis = 1; axis >= 0; --axis) {
            for (int path = 2 * axis; path < 2 * axis + 2; ++path) {
                uvec4 words = paths[volume_index(block, 16, first / 16) + uint(path) * layer_length(16)];
                for (int i = 0; i < 4; ++i)
                    sums[i] += split_pairs(words[i]);
            }
            consider(rankings[axis], uvec4(sums[0], sums[1]), uint(first));
            consider(rankings[axis], uvec4(sums[2], sums[3]), uint(first + 8));
        }
    }
    const uint largest_sum = 4u * 255u;
    overall = finish(rankings[0], largest_sum);
    upright = finish(rankings[1], largest_sum);
}

void vote(int tile, uint key, float weight) {
    if (key != no_key)
        atomicAdd(votes[tile][1u + (key & index_mask)], uint(256.0 * weight));
}

// `local` is the block's place among those of the workgroup's tiles.
void cast_votes(ivec2 block, ivec2 local) {
    Ranking ranking, upright;
    rank_runs(block, ranking, upright);
    vec2 excess = vec2(cost_of(ranking.below), cost_of(ranking.above)) - cost_of(ranking.best);
    vec2 weights = neighbour_vote * exp2(-excess / neighbour_halving);
    ivec2 first = max(local - 1, 0) / tile_blocks, last = min((local + 1) / tile_blocks, tiles - 1);
    for (int y = first.y; y <= last.y; ++y)
        for (int x = first.x; x <= last.x; ++x) {
            float share = inside(local - tile_blocks * ivec2(x, y), ivec2(tile_blocks)) ? 1.0 : outside_share;
            int tile = y * tiles.x + x;
            vote(tile, ranking.best, share);
            vote(tile, upright.best, share * upright_vote);
            vote(tile, ranking.below, share * weights.x);
            vote(tile, ranking.above, share * weights.y);
        }
}

// Keeps the least keys, in rising order.
void insert(inout uint keys[listed_runs], uint key) {
    for (int i = 0; i < listed_runs; ++i) {
        uint displaced = max(keys[i], key);
        keys[i] = min(keys[i], key);
        key = displaced;
    }
}

uvec4 count_votes(int tile) {
    uint leaders[listed_runs], runs[listed_runs];
    for (int i = 0; i < listed_runs; ++i)
        leaders[i] = runs[i] = no_key;
    for (int run = 0; run < count; ++run) {
        uint score = votes[tile][run + 1] + uint(spill * float(votes[tile][run] + votes[tile][run + 2]));
        insert(leaders, (~score << index_bits) + uint(run));
    }
    for (int i = 0; i < listed_runs; ++i)
        insert(runs, leaders[i] & index_mask);
    return uvec4(runs[0], runs[2], runs[4], runs[6]) | uvec4(runs[1], runs[3], runs[5], runs[7]) << 16;
}

void main() {
    int lane = int(gl_LocalInvocationIndex);
    for (int tile = 0; tile < tiles.x * tiles.y; ++tile)
        for (int i = lane; i < MAX_DEPTH + 2; i += int(gl_WorkGroupSize.x * gl_WorkGroupSize.y))
            votes[tile][i] = 0u;
    barrier();
    ivec2 first_tile = ivec2(gl_WorkGroupID.xy) * tiles;
    ivec2 local = ivec2(gl_LocalInvocationID.xy) - 1;
    if (inside(first_tile * tile_blocks + local, size))
        cast_votes(first_tile * tile_blocks + local, local);
    barrier();
    ivec2 tile = first_tile + ivec2(lane % tiles.x, lane / tiles.x);
    if (lane < tiles.x * tiles.y && inside(tile, size / tile_blocks))
        shortlists[tile.y * (size.x / tile_blocks) + tile.x] = count_votes(lane);
}
