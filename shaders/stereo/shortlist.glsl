// A narrowed volume holds, for each tile of 16x16 pixels, only the 8 runs of 4 disparities that are on the
// tile's shortlist. Its size is whole tiles. A shortlist has the runs' numbers, in rising order.
#ifndef STEREO_SHORTLIST_GLSL
#define STEREO_SHORTLIST_GLSL

const int tile_pixels = 16;
const int listed_runs = 8;

#ifdef STRIDE
const int tile_points = tile_pixels / STRIDE;

// Two runs to a word.
layout(std430) restrict readonly buffer Shortlists { uvec4 shortlists[]; };

uvec4 shortlist_at(ivec2 point) {
    uvec2 tile = uvec2(point) / uint(tile_points);
    return shortlists[tile.y * (uint(size.x) / uint(tile_points)) + tile.x];
}

int run_in(uvec4 shortlist, int place) {
    uvec2 words = mix(shortlist.xy, shortlist.zw, bvec2(place >= 4));
    return int(bitfieldExtract(mix(words.x, words.y, (place & 2) != 0), 16 * (place & 1), 16));
}
#endif

#endif
