// The first half of block_match.comp's round: sliding the window's height down a column, for four disparities.
// The bytes that are set in `padding` get sums above `largest_column`.
uint spread(uint response);

// Where the column begins in each image. It is held in the arrays, unless registers are few.
ivec2 left_top, right_top;
uint lefts[tall], rights[tall];

uint fetch_left(int y) {
    return spread(texelFetch(left_responses, left_top + ivec2(0, y), 0).x & 0xffu);
}

uint fetch_right(int y) {
    return texelFetch(right_responses, right_top + ivec2(0, y), 0).x;
}

void read_lefts(int x, int first_row) {
    left_top = ivec2(clamp(x, 0, textureSize(left_responses, 0).x - 1), first_row);
    for (int y = 0; y < tall; ++y)
        lefts[y] = fetch_left(y);
}

void read_rights(int x, int first_row) {
    right_top = ivec2(clamp(x, 0, textureSize(right_responses, 0).x - 1), first_row);
    for (int y = 0; y < tall; ++y)
        rights[y] = fetch_right(y);
}

#if HAS_PACKED_HALVES && SHORT_COLUMNS

// Half floats are twice as fast as integers, and take absolute values for free. From 1024 to 2047 their low ten
// bits count in ones.
const uint twice_1024 = 0x64006400u, low_bits = 0x03ff03ffu;
const uint largest_column = 1022u;

uint spread(uint response) {
    return response * 0x10001u | twice_1024;
}

void sum_column(int column, int word, uint padding) {
    uvec2 filled = (uvec2(padding, padding >> 8) & 0x10001u) * 0x3ffu;
    f16vec2 differences[tall][2];
    f16vec2 sums[2] = {unpackFloat2x16(twice_1024), unpackFloat2x16(twice_1024)};
    for (int y = 0; y < tall; ++y) {
        for (int i = 0; i < 2; ++i) {
            uint pair = (rights[y] >> (8 * i)) & 0x00ff00ffu | twice_1024;
            differences[y][i] = abs(unpackFloat2x16(lefts[y]) - unpackFloat2x16(pair));
            if (y >= WINDOW)
                sums[i] -= differences[max(y - WINDOW, 0)][i];
            sums[i] += differences[y][i];
        }
        uvec2 bits = uvec2(packFloat2x16(sums[0]), packFloat2x16(sums[1]));
        if (y >= WINDOW - 1)
            column_sums[max(y - WINDOW + 1, 0)][column][word] = bits & low_bits | filled;
    }
}

#else

const uint largest_column = uint(126 * WINDOW);

uint spread(uint response) {
    return (127u - response) * 0x01010101u;
}

// Of four bytes below 127 each, given 127 - a and b. The high bits of the result are to be ignored.
uint absolute_differences(uint inverted_a, uint b) {
    uint raised = inverted_a + b;
    uint b_is_larger = (raised >> 7) & 0x01010101u;
    return (raised ^ (b_is_larger * 0x7fu) ^ 0x7f7f7f7fu) + b_is_larger;
}

uvec2 widen(uint bytes) {
    return uvec2(bytes, bytes >> 8) & 0x007f007fu;
}

#ifdef FEW_REGISTERS

// The rankings leave no room for a column, so a row is read again when it leaves the window.
uvec2 difference_at(int y, uint padding) {
    return widen(absolute_differences(fetch_left(y), fetch_right(y)) | padding);
}

void sum_column(int column, int word, uint padding) {
    uvec2 sum = uvec2(0u);
    for (int y = 0; y < WINDOW - 1; y += rolled_step())
        sum += difference_at(y, padding);
    for (int row = 0; row < rows; row += rolled_step()) {
        sum += difference_at(row + WINDOW - 1, padding);
        column_sums[row][column][word] = sum;
        sum -= difference_at(row, padding);
    }
}

#else

void sum_column(int column, int word, uint padding) {
    uvec2 differences[tall];
    uvec2 sum = uvec2(0u);
    for (int y = 0; y < tall; ++y) {
        differences[y] = widen(absolute_differences(lefts[y], rights[y]) | padding);
        sum += differences[y];
        if (y >= WINDOW - 1) {
            int row = max(y - WINDOW + 1, 0);
            column_sums[row][column][word] = sum;
            sum -= differences[row];
        }
    }
}

#endif
#endif
