// The directions of semi-global matching. The horizontal ones come first because they take longest.
ivec2 path_direction(int path) {
    int sign = 1 - 2 * (path & 1);
    return sign * (path < 2 ? ivec2(1, 0) : path < 4 ? ivec2(0, 1) : path < 6 ? ivec2(1, 1) : ivec2(-1, 1));
}
