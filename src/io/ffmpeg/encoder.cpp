// Planes of YUV into a compressed video.
#include "io/clip/sink.hpp"
#include "io/ffmpeg/codec_choice.hpp"
#include "io/ffmpeg/frames.hpp"
#include "io/ffmpeg/muxer.hpp"

#include <array>
#include <deque>
#include <numeric>

namespace parallax::io::ffmpeg {
namespace {

AVRational reduced(Ratio ratio) {
    const int common = std::gcd(ratio.numerator, ratio.denominator);
    return {ratio.numerator / common, ratio.denominator / common};
}

/// The encoder counts frames, since some take no other clock. Its packets get the frames' times afterwards.
class Encoder : public Sink {
public:
    Encoder(const std::filesystem::path& path, OutputFile& file, const VideoFormat& format,
            VideoEncoding encoding)
        : path_(path), format_(format), tags_(format.tags ? *format.tags : VideoTags()),
          encoding_(std::move(encoding)), muxer_(path, file),
          encoder_(choose_encoder(path, format, encoding_)) {
        if (format.primaries < 0 || format.primaries >= AVCOL_PRI_NB || format.transfer < 0 ||
            format.transfer >= AVCOL_TRC_NB)
            refuse("a video's primaries and transfer must be code points of H.273 that FFmpeg knows, not ",
                   format.primaries, " and ", format.transfer);
        if (Turn::of(tags_.display_matrix) && !VideoWriter::holds_rotation(path)) {
            losses.emplace_back("the rotation is left out, as only .mp4 and .mov hold one");
            tags_.display_matrix.clear();
        }
    }

    void accompany(const Soundtrack& soundtrack) override { soundtrack_ = soundtrack; }
    bool holds_times() const override { return muxer_.holds_times(); }

    YuvFormat start(Size size) override {
        const Log::Scope scope(log_);
        codec_ = own(avcodec_alloc_context3(&encoder_));
        AVCodecContext& codec = *codec_;
        log_.follow(codec);
        codec.width = size.width;
        codec.height = size.height;
        codec.pix_fmt = choose_pixel_format(encoder_, format_, encoding_, size);
        codec.framerate = reduced(format_.frame_rate);
        codec.time_base = av_inv_q(codec.framerate);
        codec.thread_count = 0;
        codec.flags |= muxer_.wants_global_header() ? AV_CODEC_FLAG_GLOBAL_HEADER : 0;

        YuvFormat yuv = planar_yuv(codec.pix_fmt).value();
        yuv.matrix = matrix_of(format_.matrix);
        // JPEG has only the full range, and ProRes only the limited one.
        yuv.full_range = encoder_.id == AV_CODEC_ID_MJPEG || (format_.full_range && can_state_range());
        if (yuv.bits < format_.bits)
            losses.push_back(concat("the ", format_.bits, " bits become ", yuv.bits, ", the most that ",
                                    encoder_.name, " has"));
        if (yuv.subsampling.height > 1 && format_.full_chroma && format_.tags && tags_.is_yuv)
            losses.push_back(concat(format_.half_width_chroma ? "4:2:2" : "4:4:4",
                                    " becomes 4:2:0, which every player takes"));
        if (yuv.subsampling.height == 1 &&
            (encoder_.id == AV_CODEC_ID_H264 || encoder_.id == AV_CODEC_ID_HEVC))
            losses.push_back(concat("it is ",
                                    yuv.subsampling.width == 1 ? "4:4:4, as its size is odd" : "4:2:2",
                                    ", which many players refuse"));
        if (is_hdr(format_) && extension_of(path_) == ".avi")
            losses.emplace_back(
                "the HDR colour tags and metadata are left out, as AVI has no place for them");
        label(codec, yuv);
        tune(codec, encoding_, tags_);
        require(avcodec_open2(&codec, &encoder_, nullptr));
        muxer_.add_video(codec, tags_);
        return yuv;
    }

    void write(std::string_view planes, double time) override {
        if (frames_sent() == 0) {
            std::ranges::move(muxer_.add_companions(soundtrack_, time), std::back_inserter(losses));
            muxer_.start(time);
        }
        const Log::Scope scope(log_);
        const AVCodecContext& codec = *codec_;
        const Owned<AVFrame> frame = own(av_frame_alloc());
        frame->format = codec.pix_fmt;
        frame->width = codec.width;
        frame->height = codec.height;
        frame->pts = frames_sent();
        frame->quality = codec.global_quality;
        frame->sample_aspect_ratio = codec.sample_aspect_ratio;
        frame->color_range = codec.color_range;
        frame->colorspace = codec.colorspace;
        frame->color_primaries = codec.color_primaries;
        frame->color_trc = codec.color_trc;
        frame->chroma_location = codec.chroma_sample_location;
        require(av_frame_get_buffer(frame.get(), 0));
        std::array<std::uint8_t*, 4> starts{};
        std::array<int, 4> strides{};
        require(av_image_fill_arrays(starts.data(), strides.data(),
                                     reinterpret_cast<const std::uint8_t*>(planes.data()), codec.pix_fmt,
                                     codec.width, codec.height, 1));
        av_image_copy(frame->data, frame->linesize, const_cast<const std::uint8_t**>(starts.data()),
                      strides.data(), codec.pix_fmt, codec.width, codec.height);
        times_.push_back(time);
        encode(frame.get());
    }

    void finish() override {
        const Log::Scope scope(log_);
        encode(nullptr);
        muxer_.finish(time_of(frames_sent()));
    }

private:
    bool can_state_range() const {
        return encoder_.id == AV_CODEC_ID_H264 || encoder_.id == AV_CODEC_ID_HEVC ||
               encoder_.id == AV_CODEC_ID_VP9 || encoder_.id == AV_CODEC_ID_AV1 ||
               (extension_of(path_) == ".mkv" && encoder_.id != AV_CODEC_ID_PRORES);
    }

    void label(AVCodecContext& codec, const YuvFormat& yuv) const {
        constexpr std::array matrices{AVCOL_SPC_UNSPECIFIED, AVCOL_SPC_SMPTE170M, AVCOL_SPC_BT709,
                                      AVCOL_SPC_BT2020_NCL,  AVCOL_SPC_SMPTE240M, AVCOL_SPC_FCC};
        codec.colorspace = tags_.matrix.first == format_.matrix
                               ? static_cast<AVColorSpace>(tags_.matrix.second)
                               : matrices.at(static_cast<std::size_t>(format_.matrix));
        codec.color_primaries = static_cast<AVColorPrimaries>(format_.primaries);
        codec.color_trc = static_cast<AVColorTransferCharacteristic>(format_.transfer);
        codec.color_range = yuv.full_range ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;
        codec.sample_aspect_ratio = reduced(format_.pixel_aspect);
        codec.field_order = AV_FIELD_PROGRESSIVE;
        // Chroma stays where it was if it is subsampled as it was. The mean of finer samples lies in the
        // centre.
        if (yuv.subsampling.width > 1)
            codec.chroma_sample_location = format_.tags && yuv.subsampling == subsampling_of(format_)
                                               ? static_cast<AVChromaLocation>(tags_.chroma_site)
                                           : yuv.subsampling.height > 1 ? AVCHROMA_LOC_CENTER
                                                                        : AVCHROMA_LOC_UNSPECIFIED;
    }

    void require(int code) const {
        if (code < 0)
            fail_file(path_, "FFmpeg cannot encode it with ", encoder_.name, ": ", log_.explain(code));
    }

    std::int64_t frames_sent() const { return forgotten_ + std::ssize(times_); }

    /// Numbers before the first frame or after the last get the times that the rate implies.
    double time_of(std::int64_t number) const {
        const std::int64_t nearest = std::clamp(number, forgotten_, frames_sent() - 1);
        return times_[nearest - forgotten_] +
               static_cast<double>(number - nearest) * av_q2d(codec_->time_base);
    }

    /// Null ends the video.
    void encode(const AVFrame* frame) {
        require(avcodec_send_frame(codec_.get(), frame));
        const Owned<AVPacket> packet = own(av_packet_alloc());
        int code = 0;
        while ((code = avcodec_receive_packet(codec_.get(), packet.get())) >= 0) {
            const std::int64_t shown = packet->pts;
            const std::int64_t decoded = packet->dts == AV_NOPTS_VALUE ? shown : packet->dts;
            muxer_.write(*packet, time_of(decoded), time_of(shown), time_of(shown + 1) - time_of(shown));
            for (; forgotten_ < decoded; ++forgotten_)
                times_.pop_front();
        }
        if (code != AVERROR(EAGAIN) && code != AVERROR_EOF)
            require(code);
    }

    std::filesystem::path path_;
    VideoFormat format_;
    VideoTags tags_;
    VideoEncoding encoding_;
    Soundtrack soundtrack_;
    Muxer muxer_;
    const AVCodec& encoder_;
    Log log_;
    Owned<AVCodecContext> codec_;
    /// Of the frames from number `forgotten_` on.
    std::deque<double> times_;
    std::int64_t forgotten_ = 0;
};

} // namespace
} // namespace parallax::io::ffmpeg

std::unique_ptr<parallax::io::Sink> parallax::io::encode_with_ffmpeg(const std::filesystem::path& path,
                                                                     OutputFile& file,
                                                                     const VideoFormat& format,
                                                                     const VideoEncoding& encoding) {
    return std::make_unique<ffmpeg::Encoder>(path, file, format, encoding);
}
