// Run-length BMP, which stb_image lacks.
#include "io/codecs.hpp"
#include "io/ffmpeg/frames.hpp"
#include "io/ffmpeg/log.hpp"

namespace parallax::io::ffmpeg {
namespace {

Owned<AVFrame> decode_alone(AVCodecID id, std::string_view bytes) {
    Log log;
    const Log::Scope scope(log);
    const Owned<AVCodecContext> codec = own(avcodec_alloc_context3(avcodec_find_decoder(id)));
    const Owned<AVPacket> packet = own(av_packet_alloc());
    // The decoder takes a copy of bytes that the packet does not own.
    packet->data = reinterpret_cast<std::uint8_t*>(const_cast<char*>(bytes.data()));
    packet->size = static_cast<int>(std::min<std::size_t>(bytes.size(), INT_MAX));
    Owned<AVFrame> frame = own(av_frame_alloc());
    int code = 0;
    if ((code = avcodec_open2(codec.get(), codec->codec, nullptr)) < 0 ||
        (code = avcodec_send_packet(codec.get(), packet.get())) < 0 ||
        (code = avcodec_receive_frame(codec.get(), frame.get())) < 0 || !log.complaint().empty())
        malformed("it is damaged: ", log.explain(code));
    return frame;
}

} // namespace
} // namespace parallax::io::ffmpeg

parallax::Image parallax::io::decode_run_length_bmp(std::string_view bytes) {
    using namespace ffmpeg;
    const std::string name = "run-length coding";
    load_libraries(name);
    return make_frame(name, decode_alone(AV_CODEC_ID_BMP, bytes), ClipReader::Colour::as_stored, {}, {})
        .decode();
}
