#include "imaging/unpack.hpp"

#include "core/arithmetic.hpp"
#include "core/exposure.hpp"
#include "core/yuv.hpp"

#include <array>

namespace parallax::imaging {
namespace {

using gpu::reads;
using gpu::writes;

// So that every band starts at the same place in a row of chroma.
constexpr int band_multiple = 4;

/// What a shader needs of each channel for some rows.
struct Band {
    std::array<gl::BufferRef, 4> blocks;
    glm::ivec4 starts{0}, row_strides{0}, steps{0};
};

Band band_of(const gl::BufferRef& buffer, const FrameLayout& layout, int first_row, int rows) {
    Band band;
    for (int index = 0; const Channel& channel : layout.channels) {
        const bool is_chroma = layout.yuv && index > 0;
        const int shared_rows = is_chroma ? layout.yuv->subsampling.height : 1;
        const int cropped_rows = is_chroma ? layout.yuv->cropped_rows : 0;
        const int first = first_row / shared_rows;
        const int last = (first_row + cropped_rows + rows - 1) / shared_rows;
        const ByteRange used = channel.range(first, last, bytes_of(layout.format));
        const std::intptr_t base = used.first / gl::BufferRef::alignment * gl::BufferRef::alignment;
        band.blocks.at(index) = buffer.range(base, round_up<std::size_t>(used.end - base, 4));
        band.starts[index] = static_cast<int>(channel.start + first * channel.row_stride - base);
        band.row_strides[index] = last > first ? static_cast<int>(channel.row_stride) : 0;
        band.steps[index] = channel.size.width > 1 ? static_cast<int>(channel.step) : 0;
        ++index;
    }
    return band;
}

int rows_per_band(const gl::Capabilities& capabilities, const gl::BufferRef& buffer,
                  const FrameLayout& layout) {
    // A later band's blocks may start further before their first samples.
    const std::size_t limit = gpu::largest_block(capabilities) - gl::BufferRef::alignment;
    for (int rows = layout.size.height;; rows = round_up(rows / 2, band_multiple)) {
        const Band band = band_of(buffer, layout, 0, rows);
        if (std::ranges::all_of(band.blocks,
                                [&](const gl::BufferRef& block) { return block.bytes <= limit; }))
            return rows;
        if (rows <= band_multiple)
            refuse("the pixels of a row of this frame lie too far apart for this GPU; copy it first");
    }
}

Picture make_picture(gpu::Dispatcher& gpu, Size size, int channels, SampleFormat format) {
    const GLenum grey = format == SampleFormat::u8 ? GL_R8 : format == SampleFormat::u16 ? GL_R16 : GL_R32F;
    const GLenum colour = grey == GL_R8 ? GL_RGBA8 : grey == GL_R16 ? GL_RGBA16 : GL_RGBA32F;
    return {gpu.texture(channels == 1 ? grey : channels == 2 ? GL_RG32F : colour, size), channels, format};
}

} // namespace

Picture unpack(gpu::Dispatcher& gpu, const gl::BufferRef& buffer, const FrameLayout& layout) {
    const auto channels = static_cast<int>(layout.channels.size());
    // Halves have the 11 bits that 8-bit levels need to survive.
    const GLenum floats = channels == 1                       ? GL_R32F
                          : layout.format == SampleFormat::u8 ? GL_RGBA16F
                                                              : GL_RGBA32F;
    Picture picture = layout.unclipped ? Picture{gpu.texture(floats, layout.size), channels, layout.format}
                                       : make_picture(gpu, layout.size, std::min(channels, 3), layout.format);
    const YuvFormat yuv = layout.yuv.value_or(YuvFormat{.bits = 8});
    const YuvLevels levels(yuv.matrix, yuv.full_range, yuv.bits);
    const auto padding = static_cast<float>(1 << layout.padding_bits);
    const int rows = rows_per_band(gpu.capabilities(), buffer, layout);
    for (int first_row = 0; first_row < layout.size.height; first_row += rows) {
        const Size size{layout.size.width, std::min(rows, layout.size.height - first_row)};
        const Band band = band_of(buffer, layout, first_row, size.height);
        gpu.dispatch({
            .label = "unpack",
            .shader = "imaging/unpack.comp",
            .defines = {{"SAMPLE_FORMAT", static_cast<int>(layout.format)},
                        {"CHANNELS", channels},
                        {"YUV", layout.yuv.has_value()}},
            .resources = {reads("Channel0", band.blocks[0]), reads("Channel1", band.blocks[1]),
                          reads("Channel2", band.blocks[2]), reads("Channel3", band.blocks[3]),
                          writes("picture", picture.texture)},
            .uniforms = {{"starts", band.starts},
                         {"row_strides", band.row_strides},
                         {"steps", band.steps},
                         {"first_row", first_row},
                         {"band_size", size},
                         {"unclipped", layout.unclipped},
                         {"subsampling", yuv.subsampling},
                         {"cropped", glm::ivec2(yuv.cropped_columns, yuv.cropped_rows)},
                         {"black", levels.black * padding},
                         {"neutral", levels.neutral * padding},
                         {"luma_range", levels.luma_range * padding},
                         {"chroma_range", levels.chroma_range * padding},
                         {"red_weight", levels.red},
                         {"blue_weight", levels.blue}},
            .extent = size,
        });
    }
    return picture;
}

std::size_t picked_count(const Picture& picture) {
    const std::size_t samples = picture.texture.size.area() * picture.channels;
    return ceil_div(samples, Exposure::step_for(samples));
}

void pick_samples(gpu::Dispatcher& gpu, const Picture& picture, const gl::BufferRef& target,
                  const gl::TextureRef& mask) {
    const Size size = picture.texture.size;
    const auto count = static_cast<int>(picked_count(picture));
    gpu.dispatch({
        .label = "pick samples",
        .shader = "imaging/pick_samples.comp",
        .resources = {reads("picture", picture.texture), reads("mask", mask ? mask : picture.texture),
                      writes("Picked", target)},
        .uniforms = {{"has_mask", static_cast<bool>(mask)},
                     {"width", size.width},
                     {"channels", picture.channels},
                     {"spacing", static_cast<unsigned>(Exposure::step_for(size.area() * picture.channels))},
                     {"count", count},
                     {"nominal_white", nominal_range(picture.format).white}},
        .extent = count,
    });
}

Picture stretch(gpu::Dispatcher& gpu, const Picture& picture, ValueRange range, SampleFormat format) {
    const Size size = picture.texture.size;
    const float nominal = nominal_range(picture.format).white;
    Picture stretched = make_picture(gpu, size, picture.channels, format);
    gpu.dispatch({
        .label = "stretch",
        .shader = "imaging/stretch.comp",
        .resources = {reads("picture", picture.texture), writes("stretched", stretched.texture)},
        .uniforms = {{"size", size},
                     {"black", range.black / nominal},
                     {"gain", nominal / (range.white - range.black)}},
        .extent = size,
    });
    return stretched;
}

} // namespace parallax::imaging
