#include "io/ffmpeg/codec_choice.hpp"

#include "io/clip/names.hpp"
#include "io/ffmpeg/frames.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

namespace parallax::io::ffmpeg {
namespace {

// The encoders' own defaults are for streaming, and would blur what is made here.
constexpr int default_quality = 70;

bool is_lossless(const AVCodec& encoder) {
    return (avcodec_descriptor_get(encoder.id)->props & AV_CODEC_PROP_LOSSY) == 0;
}

/// Players take these in 4:2:0.
bool is_for_delivery(const AVCodec& encoder) {
    constexpr std::array codecs{AV_CODEC_ID_H264, AV_CODEC_ID_HEVC, AV_CODEC_ID_VP9, AV_CODEC_ID_AV1};
    return std::ranges::count(codecs, encoder.id) > 0;
}

const AVCodec* usual_encoder(std::string_view container, int bits) {
    const AVCodec* const hevc = avcodec_find_encoder_by_name("libx265");
    const AVCodecID usual = av_guess_format(std::string(container).c_str(), nullptr, nullptr)->video_codec;
    return usual == AV_CODEC_ID_H264 && bits > 8 && hevc ? hevc : avcodec_find_encoder(usual);
}

const AVCodec* named_encoder(const std::string& name) {
    const AVCodecDescriptor* const codec =
        avcodec_descriptor_get_by_name(name == "h265" ? "hevc" : name.c_str());
    // The encoder that is called prores takes no odd width.
    const AVCodec* const encoder =
        avcodec_find_encoder_by_name(name == "prores" ? "prores_ks" : name.c_str());
    return encoder || !codec ? encoder : avcodec_find_encoder(codec->id);
}

/// Up to AV_PIX_FMT_NONE; null if the encoder does not say.
const AVPixelFormat* pixel_formats_of(const AVCodec& encoder) {
#if PARALLAX_FFMPEG_7_1
    const void* formats = nullptr;
    avcodec_get_supported_config(nullptr, &encoder, AV_CODEC_CONFIG_PIX_FORMAT, 0, &formats, nullptr);
    return static_cast<const AVPixelFormat*>(formats);
#else
    return encoder.pix_fmts;
#endif
}

template <class T>
std::optional<T> structure_in(const std::string& bytes) {
    T structure{};
    if (bytes.size() < sizeof structure)
        return std::nullopt;
    std::memcpy(&structure, bytes.data(), sizeof structure);
    return structure;
}

/// Televisions look for HDR's metadata in the stream itself. x265 also has a log of its own.
std::string x265_parameters(const AVCodecContext& codec, const VideoTags& tags) {
    std::string text = "log-level=none";
    // x265 3.5 overruns its memory for a frame that is narrower than its usual block.
    constexpr int usual_block = 64;
    if (codec.width < usual_block)
        text += ":cutree=0";
    // FFmpeg 4.4 does not pass this on.
    if (codec.chroma_sample_location != AVCHROMA_LOC_UNSPECIFIED)
        text += concat(":chromaloc=", codec.chroma_sample_location - 1);
    if (const auto display = structure_in<AVMasteringDisplayMetadata>(tags.mastering_display);
        display && display->has_primaries && display->has_luminance) {
        const auto pair = [](AVRational first, AVRational second, double unit) {
            return concat('(', std::llround(av_q2d(first) / unit), ',', std::llround(av_q2d(second) / unit),
                          ')');
        };
        const auto point = [&](const AVRational* xy) { return pair(xy[0], xy[1], 0.00002); };
        text += concat(":master-display=G", point(display->display_primaries[1]), 'B',
                       point(display->display_primaries[2]), 'R', point(display->display_primaries[0]), "WP",
                       point(display->white_point), 'L',
                       pair(display->max_luminance, display->min_luminance, 0.0001));
    }
    if (const auto light = structure_in<AVContentLightMetadata>(tags.light_level))
        text += concat(":max-cll=", light->MaxCLL, ',', light->MaxFALL);
    return text;
}

/// Returns whether the encoder has such an option.
bool set_option(AVCodecContext& codec, const char* name, const std::string& value) {
    return codec.codec->priv_class && av_opt_set(codec.priv_data, name, value.c_str(), 0) >= 0;
}

void set_quality(AVCodecContext& codec, int quality) {
    const double loss = (100 - quality) / 100.0;
    const YuvFormat yuv = planar_yuv(codec.pix_fmt).value();
    const bool is_444 = yuv.subsampling.width == 1;
    const bool is_h26x = codec.codec_id == AV_CODEC_ID_H264 || codec.codec_id == AV_CODEC_ID_HEVC;
    if (codec.codec_id == AV_CODEC_ID_PRORES) {
        // Proxy, LT, 422 and HQ; and 4444.
        codec.profile = is_444 ? 4 : std::min((quality - 1) / 20, 3);
        set_option(codec, "profile", concat(codec.profile));
    } else if (codec.codec_id == AV_CODEC_ID_DNXHD) {
        set_option(codec, "profile",
                   is_444         ? "dnxhr_444"
                   : yuv.bits > 8 ? "dnxhr_hqx"
                   : quality > 60 ? "dnxhr_hq"
                   : quality > 30 ? "dnxhr_sq"
                                  : "dnxhr_lb");
    } else if (set_option(codec, "crf", concat(std::max(1L, std::lround(loss * (is_h26x ? 51 : 63)))))) {
        codec.bit_rate = 0;
    } else if (codec.codec_id == AV_CODEC_ID_MPEG4 || codec.codec_id == AV_CODEC_ID_MPEG2VIDEO ||
               codec.codec_id == AV_CODEC_ID_MJPEG) {
        constexpr double coarsest_quantiser = 31;
        codec.flags |= AV_CODEC_FLAG_QSCALE;
        codec.qmin = 1;
        codec.global_quality =
            static_cast<int>(FF_QP2LAMBDA * std::pow(coarsest_quantiser, loss * std::sqrt(loss)));
    } else {
        // From 0.01 bits for each pixel to 1.
        codec.bit_rate =
            std::llround(std::pow(0.01, loss) * codec.width * codec.height * av_q2d(codec.framerate));
    }
}

} // namespace

const AVCodec& choose_encoder(const std::filesystem::path& path, const VideoFormat& format,
                              const VideoEncoding& encoding) {
    const AVCodec* const encoder = encoding.codec.empty() ? usual_encoder(container_of(path), format.bits)
                                                          : named_encoder(encoding.codec);
    if (!encoder || encoder->type != AVMEDIA_TYPE_VIDEO)
        fail_file(path, "this FFmpeg has no video encoder ",
                  encoding.codec.empty() ? "that is usual for it" : concat("for '", encoding.codec, "'"),
                  "; the usual codecs are h264, hevc, prores, ffv1, vp9 and av1");
    if (encoding.quality && is_lossless(*encoder))
        fail_file(path, encoder->name, " is lossless, so it takes no quality");
    if (choose_pixel_format(*encoder, format, encoding, {2, 2}) == AV_PIX_FMT_NONE)
        fail_file(path, "the encoder ", encoder->name, " does not take planar YUV");
    return *encoder;
}

AVPixelFormat choose_pixel_format(const AVCodec& encoder, const VideoFormat& format,
                                  const VideoEncoding& encoding, Size size) {
    Size wanted = subsampling_of(format);
    if (is_for_delivery(encoder) && (wanted.width == 1 || encoding.codec.empty()))
        wanted = {2, 2};
    // These cannot subsample an odd size.
    if ((encoder.id == AV_CODEC_ID_H264 || encoder.id == AV_CODEC_ID_HEVC) &&
        (size.width % wanted.width != 0 || size.height % wanted.height != 0))
        wanted = {1, 1};
    constexpr int least_quality_of_4444 = 81;
    if (encoder.id == AV_CODEC_ID_PRORES &&
        encoding.quality.value_or(least_quality_of_4444) < least_quality_of_4444)
        wanted = {2, 1};
    // YUV needs more bits than RGB or grey to hold each of their levels. Only YUV4MPEG's matrix is unstated
    // without tags.
    const bool is_yuv = format.tags ? format.tags->is_yuv : format.matrix == VideoFormat::Matrix::unstated;
    const int bits = is_lossless(encoder) && !is_yuv ? 16 : format.bits;
    const AVPixelFormat* candidate = pixel_formats_of(encoder);
    if (!candidate)
        return pixel_format_of(bits, wanted);
    // Too few bits are worst, then too little chroma; after that the least waste wins.
    std::optional<std::array<int, 4>> least_cost;
    AVPixelFormat best = AV_PIX_FMT_NONE;
    for (; *candidate != AV_PIX_FMT_NONE; ++candidate) {
        const std::optional<YuvFormat> yuv = planar_yuv(*candidate);
        if (!yuv || av_pix_fmt_desc_get(*candidate)->nb_components != 3 || yuv->subsampling.width > 2 ||
            yuv->subsampling.height > yuv->subsampling.width)
            continue;
        const int coarser = static_cast<int>(yuv->subsampling.area()) - static_cast<int>(wanted.area());
        const std::array cost{std::max(bits - yuv->bits, 0), std::max(coarser, 0), -coarser, yuv->bits};
        if (!least_cost || cost < *least_cost)
            std::tie(least_cost, best) = std::pair(cost, *candidate);
    }
    return best;
}

void tune(AVCodecContext& codec, const VideoEncoding& encoding, const VideoTags& tags) {
    if (!is_lossless(*codec.codec))
        set_quality(codec, encoding.quality.value_or(default_quality));
    set_option(codec, "x265-params", x265_parameters(codec, tags));
    // Without these, libvpx and libaom take seconds for a frame.
    set_option(codec, "row-mt", "1");
    set_option(codec, "cpu-used", "4");
    // Version 3 has checksums and threads, and an editor wants every frame to stand alone.
    constexpr int least_side_for_slices = 8;
    if (codec.codec_id == AV_CODEC_ID_FFV1 && std::min(codec.width, codec.height) >= least_side_for_slices) {
        codec.level = 3;
        codec.gop_size = 1;
    }
}

} // namespace parallax::io::ffmpeg
