// FFmpeg's libraries, loaded when a video first needs them. Debian's bring 130 others, and linking them would
// slow the start of every process several times over.
#pragma once

#include "io/file.hpp"

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/imgutils.h>
#include <libavutil/mastering_display_metadata.h>
#include <libavutil/opt.h>
#include <libavutil/pixdesc.h>
#include <libswscale/swscale.h>
}

#include <memory>

// FFmpeg 6.1 moved a stream's side data to its parameters, and a frame's flags into one word.
#define PARALLAX_FFMPEG_6_1 (LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(60, 31, 100))
#define PARALLAX_FFMPEG_7_1 (LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(61, 19, 100))

// clang-format off
#if PARALLAX_FFMPEG_7_1
#define PARALLAX_FFMPEG_VERSIONED(X) X(av_packet_side_data_new) X(avcodec_get_supported_config)
#elif PARALLAX_FFMPEG_6_1
#define PARALLAX_FFMPEG_VERSIONED(X) X(av_packet_side_data_new)
#else
#define PARALLAX_FFMPEG_VERSIONED(X) X(av_stream_new_side_data)
#endif

#define PARALLAX_FFMPEG_FUNCTIONS(X) PARALLAX_FFMPEG_VERSIONED(X) \
    X(av_demuxer_iterate) X(av_dict_copy) X(av_dict_get) X(av_dict_set) X(av_frame_alloc) X(av_frame_free) X(av_frame_get_buffer) \
    X(av_frame_get_side_data) X(av_free) X(av_get_pix_fmt_name) X(av_guess_format) X(av_guess_sample_aspect_ratio) \
    X(av_image_copy) X(av_image_copy_plane) X(av_image_fill_arrays) X(av_interleaved_write_frame) \
    X(av_log_default_callback) X(av_log_set_callback) X(av_malloc) X(av_opt_get_int) X(av_opt_set) \
    X(av_opt_set_double) X(av_opt_set_int) X(av_packet_alloc) X(av_packet_free) X(av_packet_rescale_ts) \
    X(av_packet_unref) X(av_pix_fmt_desc_get) X(av_pix_fmt_desc_get_id) X(av_pix_fmt_desc_next) X(av_read_frame) \
    X(av_seek_frame) X(av_strerror) X(av_write_trailer) X(avcodec_alloc_context3) X(avcodec_descriptor_get) \
    X(avcodec_descriptor_get_by_name) X(avcodec_find_decoder) X(avcodec_find_encoder) \
    X(avcodec_find_encoder_by_name) X(avcodec_flush_buffers) X(avcodec_free_context) X(avcodec_get_name) \
    X(avcodec_open2) X(avcodec_parameters_copy) X(avcodec_parameters_from_context) \
    X(avcodec_parameters_to_context) X(avcodec_receive_frame) X(avcodec_receive_packet) X(avcodec_send_frame) \
    X(avcodec_send_packet) X(avformat_alloc_context) X(avformat_alloc_output_context2) X(avformat_close_input) \
    X(avformat_find_stream_info) X(avformat_free_context) X(avformat_new_stream) X(avformat_open_input) \
    X(avformat_write_header) X(avio_alloc_context) X(avio_context_free) X(avio_flush) X(avio_size) \
    X(sws_freeContext) X(sws_getContext) X(sws_scale)
// clang-format on

namespace parallax::io::ffmpeg {

// In this namespace each name is a pointer that hides the function, so calls read as FFmpeg's manual has
// them. NOLINTNEXTLINE(bugprone-macro-parentheses): it is a declarator.
#define PARALLAX_DECLARE(name) inline decltype(&::name) name = nullptr;
PARALLAX_FFMPEG_FUNCTIONS(PARALLAX_DECLARE)
#undef PARALLAX_DECLARE

/// Before any of those. The video is named in the Error that says what to install.
void load_libraries(const std::string& video);

struct Free {
    void operator()(AVCodecContext* codec) const { avcodec_free_context(&codec); }
    void operator()(AVFrame* frame) const { av_frame_free(&frame); }
    void operator()(AVPacket* packet) const { av_packet_free(&packet); }
    void operator()(SwsContext* scaler) const { sws_freeContext(scaler); }
    void operator()(AVFormatContext* file) const {
        file->iformat ? avformat_close_input(&file) : avformat_free_context(file);
    }
    void operator()(AVIOContext* bytes) const {
        av_free(bytes->buffer);
        avio_context_free(&bytes);
    }
};

template <class T>
using Owned = std::unique_ptr<T, Free>;

template <class T>
T* allocated(T* object) {
    if (!object)
        throw std::bad_alloc();
    return object;
}

template <class T>
Owned<T> own(T* object) {
    return Owned<T>(allocated(object));
}

/// With FFmpeg 7 the bytes to write became constant.
using WrittenBytes =
    std::conditional_t<(LIBAVFORMAT_VERSION_MAJOR >= 61), const std::uint8_t*, std::uint8_t*>;

/// Bytes that come from these functions or go to them. Those that are not needed are null.
Owned<AVIOContext> custom_bytes(void* owner, int (*read)(void*, std::uint8_t*, int),
                                int (*write)(void*, WrittenBytes, int),
                                std::int64_t (*seek)(void*, std::int64_t, int));

/// The bytes of a stream's side data; empty if there is none.
std::string side_data(const AVStream& stream, AVPacketSideDataType type);
/// Does nothing for no bytes.
void add_side_data(AVStream& stream, AVPacketSideDataType type, std::string_view bytes);

} // namespace parallax::io::ffmpeg
