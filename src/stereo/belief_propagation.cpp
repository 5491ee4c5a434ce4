#include "stereo/stages.hpp"

#include <array>
#include <cmath>
#include <utility>

namespace parallax::stereo {
namespace {

using gpu::reads;
using gpu::writes;

constexpr int max_levels = 8;

VolumeShape shape_at(const VolumeShape& finest, int level) {
    return {{finest.origin, ceil_div(finest.size, 1 << level)}, finest.range};
}

std::size_t message_bytes(const BeliefPropagation& options, const VolumeShape& finest, int level) {
    const bool floats = options.messages == BeliefPropagation::Messages::f32;
    const int per_cell = level == 0 ? 2 : 4;
    return shape_at(finest, level).cells() * per_cell * (floats ? sizeof(float) : sizeof(std::uint16_t));
}

gpu::BufferLease coarser_data(gpu::Dispatcher& gpu, const VolumeShape& finest, int finer_level,
                              const gl::BufferRef& finer_data) {
    const VolumeShape coarser = shape_at(finest, finer_level + 1);
    auto data = gpu.buffer(coarser.cells() * sizeof(float));
    gpu.dispatch({
        .label = "data term",
        .shader = "stereo/belief_data.comp",
        .defines = {{"FINEST", finer_level == 0}},
        .resources = {reads("Data", finer_data), writes("Coarser", data)},
        .included_uniforms = {shape_at(finest, finer_level).uniforms()},
        .extent = {coarser.size.width * finest.depth() / 4, coarser.size.height},
    });
    return data;
}

/// One pass of belief.comp. It writes whichever of `outgoing` and `beliefs` it has.
struct Iteration {
    int level = 0;
    int parity = 0;
    gl::BufferRef data;
    gl::BufferRef incoming;
    int source_shift = 0;
    gl::BufferRef outgoing;
    gl::BufferRef beliefs;
};

void run(gpu::Dispatcher& gpu, const BeliefPropagation& options, const VolumeShape& finest,
         const gl::TextureRef& guide, const Iteration& pass) {
    const auto [step, jump, edge_contrast] = options.smoothness;
    const Size size = shape_at(finest, pass.level).size;
    const Lanes lanes = lanes_for(gpu.capabilities(), finest.depth());
    const float cells_within_a_jump = step > 0 ? jump / step : static_cast<float>(finest.depth());
    const float lane_reach = std::min(std::ceil(cells_within_a_jump / static_cast<float>(4 * lanes.words)),
                                      static_cast<float>(lanes.count - 1));
    gpu.dispatch({
        .label = pass.outgoing ? "messages" : "beliefs",
        .shader = "stereo/belief.comp",
        .defines = {{"LANES", lanes.count},
                    {"WORDS", lanes.words},
                    {"FINEST", pass.level == 0},
                    {"SEND", static_cast<bool>(pass.outgoing)},
                    {"WRITE_BELIEFS", static_cast<bool>(pass.beliefs)},
                    {"FLOAT_MESSAGES", options.messages == BeliefPropagation::Messages::f32}},
        .resources = {reads("guide", guide), reads("Data", pass.data), reads("Incoming", pass.incoming),
                      writes("Outgoing", pass.outgoing), writes("Beliefs", pass.beliefs)},
        .uniforms = {{"level", pass.level},
                     {"parity", pass.parity},
                     {"source_shift", pass.source_shift},
                     {"step_penalty", step},
                     {"jump_penalty", jump},
                     {"edge_contrast", edge_contrast},
                     {"lane_reach", static_cast<int>(lane_reach)},
                     {"message_scale",
                      options.message_scale > 0 ? options.message_scale : largest_message_scale(options)},
                     {"gain", optimiser_unit}},
        .included_uniforms = {shape_at(finest, pass.level).uniforms()},
        .extent = {ceil_div(size.width, 2) * lanes.count, size.height},
    });
}

} // namespace

// Messages are normalised, so none exceeds the jump penalty.
float largest_message_scale(const BeliefPropagation& options) {
    return std::floor(65535 / options.smoothness.jump_penalty);
}

Volume optimise(gpu::Dispatcher& gpu, const BeliefPropagation& options, const Volume& costs,
                const gl::TextureRef& guide) {
    const auto timed = gpu.scope({"belief propagation"});
    std::array<gpu::BufferLease, max_levels> coarse_data;
    const auto data_at = [&](int level) -> gl::BufferRef {
        return level == 0 ? costs.bytes : coarse_data[level];
    };
    for (int level = 1; level < options.levels; ++level)
        coarse_data[level] = coarser_data(gpu, costs, level - 1, data_at(level - 1));

    Volume beliefs(gpu, costs);
    gpu::BufferLease messages;
    for (int level = options.levels - 1; level >= 0; --level) {
        const auto level_timed = gpu.scope({"level", level, shape_at(costs, level).size});
        const gpu::BufferLease coarser =
            std::exchange(messages, gpu.buffer(message_bytes(options, costs, level)));
        // The first iteration reads the coarser level's messages in place, and the second overwrites what
        // seeding would have copied.
        run(gpu, options, costs, guide,
            {level, 0, data_at(level), coarser ? coarser : messages, coarser ? 1 : -1, messages});
        for (int iteration = 1; iteration < options.iterations; ++iteration) {
            Iteration pass{level, iteration % 2, data_at(level), messages, 0, messages};
            // The pixels of the last iteration receive no later message, so their beliefs are final.
            if (level == 0 && iteration == options.iterations - 1)
                pass.beliefs = beliefs.bytes;
            run(gpu, options, costs, guide, pass);
        }
    }
    run(gpu, options, costs, guide,
        {.parity = options.iterations % 2,
         .data = costs.bytes,
         .incoming = messages,
         .beliefs = beliefs.bytes});
    return beliefs;
}

void add_footprint(Footprint& footprint, const BeliefPropagation& options, const VolumeShape& shape) {
    footprint.add_buffers(shape.cells());
    for (int level = 0; level < options.levels; ++level) {
        footprint.add_buffers(message_bytes(options, shape, level));
        if (level > 0)
            footprint.add_buffers(shape_at(shape, level).cells() * sizeof(float));
    }
}

} // namespace parallax::stereo
