// Keys' cubic filter: the weights of the samples at -1, 0, 1 and 2 for a point at `t`, from 0 to 1.
// A `sharpness` of 0.5 is Catmull-Rom.
vec4 cubic_weights(float t, float sharpness) {
    float s = 1.0 - t;
    float before = -sharpness * t * s * s, after = -sharpness * s * t * t;
    float ease = t * t * (3.0 - 2.0 * t);
    return vec4(before, 1.0 - ease - after, ease - before, after);
}
