// Sums rows.glsl's costs over the STRIDE x STRIDE pixels of each point, or with DIAGONAL over its diagonal.
const int strip_points = strip / STRIDE;
vec4 sums[strip_points];

// Every pixel that is pooled starts out neutral. With a stride of 1, the same addition also rounds the result.
void start_pooling() {
    const float pooled = DIAGONAL != 0 ? STRIDE : STRIDE * STRIDE;
    for (int i = 0; i < strip_points; ++i)
        sums[i] = vec4(pooled * neutral_cost + (STRIDE == 1 ? rounding_offset : 0.0));
}

// Two whole rows are too long to unroll.
int row_step() {
    return STRIDE == 1 || DIAGONAL != 0 ? 1 : rolled_step();
}

void pool_row(int left_x, int row) {
    for (int x = 0; x < strip; ++x) {
        if (DIAGONAL != 0 && x % STRIDE != row)
            continue;
        vec4 excess = excess_at(x);
#if CAPPED
        // Beyond the right image its last column counts, if that is cheaper than neutral. Otherwise a path
        // through a featureless band would carry the few disparities that it can see at the side all the way.
        sums[x / STRIDE] += exists(left_x + x) * min(excess, seen_from(x) * excess);
#else
        // At an odd width, the last point's second pixel does not exist.
        sums[x / STRIDE] += (x % STRIDE != 0 ? exists(left_x + x) : 1.0) * seen_from(x) * excess;
#endif
    }
}

uint pooled_cells(int point) {
    return pack_low_bytes(STRIDE == 1 ? sums[point] : sums[point] + rounding_offset);
}
