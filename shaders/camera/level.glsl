// How far a pixel of a grey or colour picture is from black, of 255.
float level_at(sampler2D picture, ivec2 pixel) {
    vec3 colour = abs(texelFetch(picture, pixel, 0).rgb);
    return 255.0 * max(colour.r, max(colour.g, colour.b));
}
