// The kernel of loss.py.
#include "fields.cuh"

/// `values` gets (|scale * flow - truth|^2 + smoothing^2)^0.4, and `slopes` its gradient. The smoothing is in
/// hundredths of a pixel.
extern "C" void penalty(const float* flow, const float* truth, float* values, float* slopes, int batch,
                        int height, int width, int scale, int smoothing, void* stream) {
    for_each_item(batch * height * width, stream, [=] PORTABLE(int item) {
        const Grid grid{height, width};
        const Pixel p = grid.pixel(item);
        const Vec2 error = scale * grid.read(flow, p) - grid.read(truth, p);
        const float squares = dot(error, error) + 1e-4F * smoothing * smoothing;
        values[item] = powf(squares, 0.4F);
        grid.write(slopes, p, 0.8F * scale * values[item] / squares * error);
    });
}
