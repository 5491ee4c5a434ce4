/* From C99: paints a pattern twice, moved by a known amount, and finds that motion again. */
#include <parallax/parallax.h>

#include <math.h>
#include <stdio.h>

enum { width = 96, height = 64 };

static void paint(uint8_t picture[height][width], double right, double down) {
    for (int y = 0; y < height; ++y)
        for (int x = 0; x < width; ++x)
            picture[y][x] = (uint8_t)(128 + 60 * sin(0.3 * (x - right)) + 60 * sin(0.25 * (y - down)));
}

static void print_finding(const parallax_finding* finding, void* log) {
    fprintf(log, "%s: %s\n", finding->warning ? "warning" : "note", finding->text);
}

int main(void) {
    static uint8_t before[height][width];
    static uint8_t after[height][width];
    static float flow[height][width][2];
    paint(before, 0, 0);
    paint(after, 2.5, -1);

    const parallax_frame first = {.struct_size = sizeof first,
                                  .data = before,
                                  .width = width,
                                  .height = height,
                                  .layout = PARALLAX_GREY,
                                  .format = PARALLAX_U8};
    parallax_frame second = first;
    second.data = after;
    const parallax_buffer result = {.data = flow, .bytes = sizeof flow};

    parallax_engine* engine = NULL;
    parallax_options* options = NULL;
    /* PARALLAX_OK is 0, so the first failure ends the chain. */
    const int failed = parallax_engine_create(0, print_finding, stderr, &engine) ||
                       parallax_flow_options_create(&options) ||
                       parallax_options_set(options, "preset", "fast") ||
                       parallax_flow(engine, options, &first, &second, &result, NULL, NULL);
    if (failed) {
        fprintf(stderr, "%s\n", parallax_message());
    } else {
        const float* centre = flow[height / 2][width / 2];
        printf("The pattern moved by %.1f, %.1f\n", centre[0], centre[1]);
    }
    parallax_options_destroy(options);
    parallax_engine_destroy(engine);
    return failed;
}
