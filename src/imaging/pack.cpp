#include "imaging/pack.hpp"

#include "core/arithmetic.hpp"
#include "core/fail.hpp"
#include "core/yuv.hpp"
#include "gpu/host_texture.hpp"
#include "imaging/frame_layout.hpp"

#include <algorithm>
#include <bit>
#include <climits>

namespace parallax::imaging {
namespace {

constexpr std::size_t vector_bytes = 16;
// Within the workgroups that one dispatch may have.
constexpr std::size_t longest_run = std::size_t{128} << 20;

} // namespace

Size Packing::array_size(Size picture) const {
    if (!yuv)
        return picture;
    const std::size_t samples = yuv_sample_count(picture, yuv->subsampling);
    if (samples > INT_MAX)
        refuse("a picture of ", picture, " is too large for YUV");
    return {static_cast<int>(samples), 1};
}

std::size_t Packing::bytes(Size size) const {
    return round_up(size.area() * channels * bytes_of(format), vector_bytes);
}

void pack(gpu::Dispatcher& gpu, const gl::TextureRef& source, const Packing& packing,
          const gl::BufferRef& target) {
    const std::size_t total = packing.bytes(packing.array_size(source.size));
    const YuvFormat yuv = packing.yuv.value_or(YuvFormat{.bits = 8});
    const YuvLevels levels(yuv.matrix, yuv.full_range, yuv.bits);
    const ValueRange range =
        packing.yuv ? ValueRange{levels.black, levels.black + levels.luma_range} : packing.range;
    const std::size_t run = std::min(longest_run, std::bit_floor(gpu::largest_block(gpu.capabilities())));
    for (std::size_t first = 0; first < total; first += run) {
        const std::size_t bytes = std::min(run, total - first);
        const auto vectors = static_cast<int>(bytes / vector_bytes);
        gpu.dispatch({
            .label = "pack",
            .shader = "imaging/pack.comp",
            .defines = {{"SAMPLE_FORMAT", static_cast<int>(packing.format)},
                        {"CHANNELS", packing.channels},
                        {"YUV", packing.yuv.has_value()}},
            .resources = {gpu::reads("source", source), gpu::writes("Packed", target.range(first, bytes))},
            .uniforms = {{"size", source.size},
                         {"planar", packing.planar},
                         {"blue_first", packing.blue_first},
                         {"black", range.black},
                         {"white", range.white},
                         {"grey", packing.yuv && gpu::channel_count(source) == 1},
                         {"subsampling", yuv.subsampling},
                         {"neutral", levels.neutral},
                         {"chroma_range", levels.chroma_range},
                         {"top_level", static_cast<float>((1 << yuv.bits) - 1)},
                         {"red_weight", levels.red},
                         {"blue_weight", levels.blue},
                         {"opaque", packing.true_alpha ? nominal_range(packing.format).white : 0.0F},
                         {"first_sample", static_cast<unsigned>(first / bytes_of(packing.format))},
                         {"vector_count", vectors}},
            .extent = vectors,
        });
    }
}

} // namespace parallax::imaging
