// select.comp for a narrowed volume of four layers. A workgroup has 128 points of a row.
// variant: STRIDE=1 MAX_DEPTH=256 RIGHT_KEYS=1 MARGINS=1 UNIQUENESS=1
// variant: STRIDE=2 MAX_DEPTH=2048 RIGHT_KEYS=0 MARGINS=0 UNIQUENESS=0
#include "gpu/unroll.glsl"
#include "stereo/volume.glsl"

#include "stereo/shortlist.glsl"
#include "stereo/winner.glsl"

const int points = 128;
layout(local_size_x = points) in;

// The part of the volume to decide.
uniform ivec2 kept_origin;
uniform ivec2 kept_size;
layout(std430) restrict readonly buffer Costs { uvec4 costs[]; };

const int right_span = points + MAX_DEPTH / STRIDE;
shared uint nearby_right_keys[right_span];

void decide(ivec2 position) {
    uvec2 sums[listed_runs];
    for (int place = 0; place < listed_runs; ++place)
        sums[place] = uvec2(0u);
    for (int layer = 0; layer < 4; ++layer)
        for (int group = 0; group < listed_runs / 4; ++group) {
            uvec4 words = costs[volume_index(position, 16, group) + uint(layer) * layer_length(16)];
            for (int i = 0; i < 4; ++i)
                sums[4 * group + i] += split_pairs(words[i]);
        }

    uvec4 shortlist = shortlist_at(position);
    Ranking ranking = empty_ranking;
    for (int place = 0; place < listed_runs; ++place) {
        int first = 4 * run_in(shortlist, place);
        uint keys[4];
        for (int k = 0; k < 4; ++k) {
            uint key = (bitfieldExtract(sums[place][k & 1], 8 * (k & 2), 16) << index_bits) + uint(first + k);
            keys[k] = mix(no_key, key, first + k < count);
            consider(ranking, keys[k]);
        }
        if (place == listed_runs - 1 || 4 * run_in(shortlist, place + 1) != first + 4)
            consider(ranking, no_key);
#if RIGHT_KEYS
        for (int k = 0; k < 4; k += STRIDE)
            atomicMin(nearby_right_keys[int(gl_LocalInvocationIndex) + (MAX_DEPTH - first - k) / STRIDE - 1],
                      min(keys[k], keys[k + STRIDE - 1]));
#endif
    }
    store_disparity(ranking, origin + position, true);
}

void main() {
    int lane = int(gl_LocalInvocationIndex);
    ivec2 corner = kept_origin + ivec2(gl_WorkGroupID.x * points, gl_WorkGroupID.y);
#if RIGHT_KEYS
    for (int i = lane; i < right_span; i += points)
        nearby_right_keys[i] = no_key;
    barrier();
#endif
    if (int(gl_GlobalInvocationID.x) < kept_size.x)
        decide(corner + ivec2(lane, 0));
#if RIGHT_KEYS
    barrier();
    for (int i = lane; i < right_span; i += points) {
        ivec2 position = origin + corner + ivec2(i + 1 - MAX_DEPTH / STRIDE - (minimum >> (STRIDE - 1)), 0);
        if (nearby_right_keys[i] != no_key && inside(position, imageSize(right_keys)))
            imageAtomicMin(right_keys, position, nearby_right_keys[i]);
    }
#endif
}
