#include "flow/cells.hpp"

namespace parallax::flow {

using gpu::reads, gpu::writes;

gpu::TextureLease fit_trend(gpu::Dispatcher& gpu, const gl::TextureRef& cells, float sigma) {
    const Size grid = cells.size;
    const gpu::TextureLease row_weights = gpu.texture(GL_RGBA32F, grid);
    const gpu::TextureLease row_flows = gpu.texture(GL_RGBA32F, grid);
    gpu.dispatch({
        .label = "trend, rows",
        .shader = "flow/trend_rows.comp",
        .resources = {reads("cells", cells), writes("row_weights", row_weights),
                      writes("row_flows", row_flows)},
        .uniforms = {{"grid", grid}, {"sigma", sigma / cell_side}},
        .extent = grid,
    });
    gpu::TextureLease trend = gpu.texture(GL_RG32F, grid);
    gpu.dispatch({
        .label = "trend",
        .shader = "flow/trend.comp",
        .resources = {reads("row_weights", row_weights), reads("row_flows", row_flows),
                      writes("trend", trend)},
        .uniforms = {{"grid", grid}, {"sigma", sigma / cell_side}},
        .extent = grid,
    });
    return trend;
}

} // namespace parallax::flow
