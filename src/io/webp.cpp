// WebP, or the first frame of an animated one.
#include "io/codecs.hpp"
#include "io/samples.hpp"

#include <webp/decode.h>
#include <webp/demux.h>

#include <memory>

namespace parallax::io {

namespace {

std::unique_ptr<WebPDemuxer, void (*)(WebPDemuxer*)> demux(std::string_view bytes) {
    const WebPData data{reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()};
    return {WebPDemux(&data), WebPDemuxDelete};
}

} // namespace

bool is_animated_webp(std::string_view bytes) {
    return WebPDemuxGetI(demux(bytes).get(), WEBP_FF_FRAME_COUNT) > 1;
}

Decoded decode_webp(std::string_view bytes, Purpose purpose) {
    require_bytes(bytes.size(), load<std::uint32_t>(bytes, 4) + std::size_t{8});
    const auto file = demux(bytes);
    WebPIterator frame{};
    if (!file || !WebPDemuxGetFrame(file.get(), 1, &frame))
        malformed("it is damaged");
    const Size size = checked_size(WebPDemuxGetI(file.get(), WEBP_FF_CANVAS_WIDTH),
                                   WebPDemuxGetI(file.get(), WEBP_FF_CANVAS_HEIGHT));

    const bool alpha = purpose == Purpose::picture_with_alpha && frame.has_alpha;
    Image image(size, alpha ? 4 : 3, SampleType::u8);
    const std::span target = image.samples<std::uint8_t>().subspan(
        frame.y_offset * row_bytes(image) + static_cast<std::size_t>(frame.x_offset) * image.channels());
    if (!(alpha ? WebPDecodeRGBAInto : WebPDecodeRGBInto)(frame.fragment.bytes, frame.fragment.size,
                                                          target.data(), target.size(),
                                                          static_cast<int>(row_bytes(image))))
        malformed("it is damaged");

    WebPChunkIterator exif{};
    WebPDemuxGetChunk(file.get(), "EXIF", 1, &exif);
    return {upright(std::move(image),
                    exif_orientation({reinterpret_cast<const char*>(exif.chunk.bytes), exif.chunk.size}))};
}

} // namespace parallax::io
