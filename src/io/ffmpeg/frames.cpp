#include "io/ffmpeg/frames.hpp"

#include "io/clip/source.hpp"
#include "io/clip/tags.hpp"
#include "io/ffmpeg/log.hpp"
#include "io/samples.hpp"

namespace parallax::io::ffmpeg {
namespace {

const AVPixFmtDescriptor& layout_of(const AVFrame& frame) {
    return *av_pix_fmt_desc_get(static_cast<AVPixelFormat>(frame.format));
}

bool is_rgb(const AVFrame& frame) {
    return (layout_of(frame).flags & (AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_PAL | AV_PIX_FMT_FLAG_BAYER)) !=
               0 ||
           std::string_view(layout_of(frame).name).starts_with("xyz");
}

int bits_of(const AVFrame& frame) {
    return std::clamp(layout_of(frame).comp[0].depth, 8, 16);
}

Size subsampling_of(const AVPixFmtDescriptor& layout) {
    return layout.nb_components < 3 ? Size() : Size{1 << layout.log2_chroma_w, 1 << layout.log2_chroma_h};
}

VideoFormat::Matrix matrix_in(const AVFrame& frame) {
    using enum VideoFormat::Matrix;
    switch (frame.colorspace) {
    case AVCOL_SPC_BT709:
        return bt709;
    case AVCOL_SPC_BT2020_NCL:
    case AVCOL_SPC_BT2020_CL:
        return bt2020;
    case AVCOL_SPC_SMPTE240M:
        return smpte240m;
    case AVCOL_SPC_FCC:
        return fcc;
    case AVCOL_SPC_BT470BG:
    case AVCOL_SPC_SMPTE170M:
        return bt601;
    default:
        return is_rgb(frame) ? bt601 : unstated;
    }
}

/// Of YUV or grey, once it is planar.
Planes planes_of(const AVFrame& frame) {
    const AVPixFmtDescriptor& layout = layout_of(frame);
    const Size subsampling = subsampling_of(layout);
    const bool is_full_by_custom = subsampling == Size() || std::string_view(layout.name).starts_with("yuvj");
    return {{frame.width, frame.height},
            {.matrix = matrix_of(matrix_in(frame)),
             .full_range = frame.color_range == AVCOL_RANGE_JPEG ||
                           (is_full_by_custom && frame.color_range != AVCOL_RANGE_MPEG),
             .bits = bits_of(frame),
             .subsampling = subsampling}};
}

/// The frame itself if it has that format. Between formats of YUV the samples are only rearranged.
std::shared_ptr<const AVFrame> converted(const std::shared_ptr<const AVFrame>& frame, AVPixelFormat format,
                                         const std::string& name) {
    if (frame->format == format)
        return frame;
    if (format == AV_PIX_FMT_NONE)
        fail_file(name, "its pixel format, ", layout_of(*frame).name, ", has no planar form");
    Log log;
    const Log::Scope scope(log);
    const Owned<SwsContext> scaler(sws_getContext(
        frame->width, frame->height, static_cast<AVPixelFormat>(frame->format), frame->width, frame->height,
        format, SWS_POINT | SWS_ACCURATE_RND | SWS_BITEXACT, nullptr, nullptr, nullptr));
    Owned<AVFrame> result = own(av_frame_alloc());
    result->format = format;
    result->width = frame->width;
    result->height = frame->height;
    if (!scaler || av_frame_get_buffer(result.get(), 0) < 0 ||
        sws_scale(scaler.get(), frame->data, frame->linesize, 0, frame->height, result->data,
                  result->linesize) < 0)
        fail_file(name, "FFmpeg cannot convert its pixel format, ", layout_of(*frame).name);
    return result;
}

/// The pixel's size is a constant, so that copying one is no call.
template <std::size_t pixel_bytes>
void gather(const std::uint8_t* first, std::ptrdiff_t across, std::ptrdiff_t down, Size size, char* target) {
    for (int y = 0; y < size.height; ++y)
        for (int x = 0; x < size.width; ++x, target += pixel_bytes)
            std::memcpy(target, first + y * down + x * across, pixel_bytes);
}

/// `size` is as it is stored. Returns the end of the copy.
char* copy_plane(const AVFrame& frame, int plane, Size size, int pixel_bytes, Turn turn, char* target) {
    const std::uint8_t* first = frame.data[plane];
    if (!turn) {
        av_image_copy_plane(reinterpret_cast<std::uint8_t*>(target), size.width * pixel_bytes, first,
                            frame.linesize[plane], size.width * pixel_bytes, size.height);
        return target + size.area() * pixel_bytes;
    }
    size = turn.apply(size);
    std::ptrdiff_t across = turn.transposed ? frame.linesize[plane] : pixel_bytes;
    std::ptrdiff_t down = turn.transposed ? pixel_bytes : frame.linesize[plane];
    if (turn.mirrored)
        first += (size.width - 1) * std::exchange(across, -across);
    if (turn.flipped)
        first += (size.height - 1) * std::exchange(down, -down);
    const auto copy = pixel_bytes == 1   ? gather<1>
                      : pixel_bytes == 2 ? gather<2>
                      : pixel_bytes == 3 ? gather<3>
                                         : gather<6>;
    copy(first, across, down, size, target);
    return target + size.area() * pixel_bytes;
}

Frame rgb_frame(const std::string& name, const std::shared_ptr<const AVFrame>& frame, Turn turn) {
    const auto decode = [=] {
        const bool is_deep = bits_of(*frame) > 8;
        const Size size{frame->width, frame->height};
        Image image(turn.apply(size), 3, is_deep ? SampleType::u16 : SampleType::u8);
        copy_plane(*converted(frame, is_deep ? AV_PIX_FMT_RGB48 : AV_PIX_FMT_RGB24, name), 0, size,
                   is_deep ? 6 : 3, turn, reinterpret_cast<char*>(image.bytes().data()));
        return image;
    };
    const auto load = [decode] {
        const auto image = std::make_shared<const Image>(decode());
        FrameView view = view_of(*image);
        // However dark it is, a video fills its range.
        view.range = {0, nominal_white(image->type())};
        return LoadedFrame{view, image};
    };
    return {name, decode, load};
}

Frame yuv_frame(const std::string& name, const std::shared_ptr<const AVFrame>& frame,
                ClipReader::Colour colour, Turn turn, const ClipReader::Allocator& allocator) {
    const Planes stored = planes_of(*frame);
    Planes planes = stored.needed_for(colour);
    planes.size = turn.apply(planes.size);
    planes.yuv.subsampling = turn.apply(planes.yuv.subsampling);
    const auto samples = [=](const ClipReader::Allocator& allocate) {
        const auto format = static_cast<AVPixelFormat>(frame->format);
        const std::shared_ptr<const AVFrame> planar = converted(
            frame, planar_yuv(format) ? format : pixel_format_of(stored.yuv.bits, stored.yuv.subsampling),
            name);
        std::shared_ptr<char> memory = frame_memory(allocate, planes.bytes());
        char* target = memory.get();
        for (int plane = 0; plane < (planes.yuv.subsampling == Size() ? 1 : 3); ++plane)
            target = copy_plane(*planar, plane,
                                plane == 0 ? stored.size : chroma_size(stored.size, stored.yuv.subsampling),
                                static_cast<int>(planes.sample_bytes()), turn, target);
        return memory;
    };
    const auto load = [=] {
        const std::shared_ptr<char> memory = samples(allocator);
        return LoadedFrame{planes.view(memory.get()), memory};
    };
    return {name, [=] { return planes.decode(samples({}).get()); }, load};
}

/// The container's, or else the codec's.
std::string tag_of(const AVStream& stream, AVPacketSideDataType in_stream, const AVFrame& frame,
                   AVFrameSideDataType in_frame) {
    const std::string stated = side_data(stream, in_stream);
    const AVFrameSideData* const coded = av_frame_get_side_data(&frame, in_frame);
    return stated.empty() && coded ? std::string(coded->data, coded->data + coded->size) : stated;
}

} // namespace

Turn Turn::of(std::string_view display_matrix) {
    if (display_matrix.size() < 9 * sizeof(std::int32_t))
        return {};
    const auto entry = [&](std::size_t index) {
        return load<std::int32_t>(display_matrix, index * sizeof(std::int32_t), std::endian::native);
    };
    // A stored (x, y) is shown at (a x + c y, b x + d y).
    const auto [a, b, c, d] = std::array{entry(0), entry(1), entry(3), entry(4)};
    if (b == 0 && c == 0)
        return {false, a < 0, d < 0};
    return a == 0 && d == 0 ? Turn{true, c < 0, b < 0} : Turn();
}

std::optional<YuvFormat> planar_yuv(AVPixelFormat format) {
    const AVPixFmtDescriptor* const layout = av_pix_fmt_desc_get(format);
    constexpr auto other_kinds = AV_PIX_FMT_FLAG_BE | AV_PIX_FMT_FLAG_PAL | AV_PIX_FMT_FLAG_BITSTREAM |
                                 AV_PIX_FMT_FLAG_HWACCEL | AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_FLOAT;
    if (!layout || (layout->flags & other_kinds) != 0)
        return std::nullopt;
    const int bits = layout->comp[0].depth;
    for (int index = 0; index < layout->nb_components; ++index)
        if (const AVComponentDescriptor& component = layout->comp[index];
            component.plane != index || component.shift != 0 || component.step != (bits > 8 ? 2 : 1))
            return std::nullopt;
    return YuvFormat{.bits = bits, .subsampling = subsampling_of(*layout)};
}

AVPixelFormat pixel_format_of(int bits, Size subsampling) {
    for (const AVPixFmtDescriptor* layout = av_pix_fmt_desc_next(nullptr); layout;
         layout = av_pix_fmt_desc_next(layout))
        if (const std::optional<YuvFormat> yuv = planar_yuv(av_pix_fmt_desc_get_id(layout));
            yuv && yuv->bits == bits && yuv->subsampling == subsampling)
            return av_pix_fmt_desc_get_id(layout);
    return AV_PIX_FMT_NONE;
}

VideoFormat format_of(AVFormatContext& file, AVStream& stream, AVFrame& first) {
    VideoFormat format{.matrix = matrix_in(first),
                       .primaries = first.color_primaries,
                       .transfer = first.color_trc,
                       .bits = bits_of(first)};
    if (!is_rgb(first))
        planes_of(first).describe(format);
    if (const AVRational aspect = av_guess_sample_aspect_ratio(&file, &stream, &first);
        aspect.num > 0 && aspect.den > 0)
        format.pixel_aspect = {aspect.num, aspect.den};
    VideoTags tags{
        .is_yuv = !is_rgb(first) && layout_of(first).nb_components >= 3,
        .chroma_site = static_cast<ChromaSite>(first.chroma_location),
        .display_matrix = tag_of(stream, AV_PKT_DATA_DISPLAYMATRIX, first, AV_FRAME_DATA_DISPLAYMATRIX),
        .mastering_display = tag_of(stream, AV_PKT_DATA_MASTERING_DISPLAY_METADATA, first,
                                    AV_FRAME_DATA_MASTERING_DISPLAY_METADATA),
        .light_level =
            tag_of(stream, AV_PKT_DATA_CONTENT_LIGHT_LEVEL, first, AV_FRAME_DATA_CONTENT_LIGHT_LEVEL)};
    if (format.matrix != VideoFormat::Matrix::unstated && !is_rgb(first))
        tags.matrix = {format.matrix, first.colorspace};
    format.tags = std::make_shared<VideoTags>(std::move(tags));
    return format;
}

VideoFormat turned(VideoFormat format, Turn turn) {
    if (!turn)
        return format;
    VideoTags tags = *format.tags;
    tags.display_matrix.clear();
    // The sites that a turn leads to are not all ones that a file can state.
    if (tags.chroma_site != ChromaSite::centre)
        tags.chroma_site = ChromaSite::unstated;
    format.tags = std::make_shared<VideoTags>(std::move(tags));
    if (turn.transposed)
        std::swap(format.pixel_aspect.numerator, format.pixel_aspect.denominator);
    return format;
}

std::vector<std::string> left_out_of(const AVFormatContext& file, const AVStream& stream,
                                     const AVFrame& first) {
    std::vector<std::string> sentences;
    if ((layout_of(first).flags & (AV_PIX_FMT_FLAG_ALPHA | AV_PIX_FMT_FLAG_PAL)) == AV_PIX_FMT_FLAG_ALPHA)
        sentences.emplace_back("the video's alpha is left out");
    if (!side_data(stream, AV_PKT_DATA_DOVI_CONF).empty() ||
        av_frame_get_side_data(&first, AV_FRAME_DATA_DYNAMIC_HDR_PLUS))
        sentences.emplace_back("the metadata that Dolby Vision or HDR10+ has for each frame is left out");
    if (file.nb_chapters > 0)
        sentences.emplace_back("the chapters are left out");
    return sentences;
}

bool is_key(const AVFrame& frame) {
#if PARALLAX_FFMPEG_6_1
    return (frame.flags & AV_FRAME_FLAG_KEY) != 0;
#else
    return frame.key_frame != 0;
#endif
}

bool is_interlaced(const AVFrame& frame) {
#if PARALLAX_FFMPEG_6_1
    return (frame.flags & AV_FRAME_FLAG_INTERLACED) != 0;
#else
    return frame.interlaced_frame != 0;
#endif
}

std::int64_t duration_of(const AVFrame& frame) {
#if LIBAVUTIL_VERSION_MAJOR >= 58
    return frame.duration;
#else
    return frame.pkt_duration;
#endif
}

Frame make_frame(const std::string& name, Owned<AVFrame> decoded, ClipReader::Colour colour, Turn turn,
                 const ClipReader::Allocator& allocator) {
    const std::shared_ptr<const AVFrame> frame = std::move(decoded);
    if (is_rgb(*frame))
        return rgb_frame(name, frame, turn);
    if (colour != ClipReader::Colour::not_needed && frame->colorspace >= AVCOL_SPC_YCGCO &&
        matrix_in(*frame) == VideoFormat::Matrix::unstated)
        fail_file(name, "its colour matrix, number ", frame->colorspace,
                  " of H.273, is not one that parallax has; convert it to BT.709 or BT.2020");
    return yuv_frame(name, frame, colour, turn, allocator);
}

} // namespace parallax::io::ffmpeg
