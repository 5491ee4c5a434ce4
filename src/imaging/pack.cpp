#include "imaging/pack.hpp"

#include "core/arithmetic.hpp"

#include <algorithm>
#include <bit>

namespace parallax::imaging {
namespace {

constexpr std::size_t vector_bytes = 16;
// Within the workgroups that one dispatch may have.
constexpr std::size_t longest_run = std::size_t{128} << 20;

} // namespace

std::size_t Packing::bytes(Size size) const {
    return round_up(size.area() * channels * bytes_of(format), vector_bytes);
}

void pack(gpu::Dispatcher& gpu, const gl::TextureRef& source, const Packing& packing,
          const gl::BufferRef& target) {
    const std::size_t total = packing.bytes(source.size);
    const std::size_t run = std::min(longest_run, std::bit_floor(gpu::largest_block(gpu.capabilities())));
    for (std::size_t first = 0; first < total; first += run) {
        const std::size_t bytes = std::min(run, total - first);
        const auto vectors = static_cast<int>(bytes / vector_bytes);
        gpu.dispatch({
            .label = "pack",
            .shader = "imaging/pack.comp",
            .defines = {{"SAMPLE_FORMAT", static_cast<int>(packing.format)}, {"CHANNELS", packing.channels}},
            .resources = {gpu::reads("source", source), gpu::writes("Packed", target.range(first, bytes))},
            .uniforms = {{"size", source.size},
                         {"planar", packing.planar},
                         {"blue_first", packing.blue_first},
                         {"black", packing.range.black},
                         {"white", packing.range.white},
                         {"first_sample", static_cast<unsigned>(first / bytes_of(packing.format))},
                         {"vector_count", vectors}},
            .extent = vectors,
        });
    }
}

} // namespace parallax::imaging
