// In place of src/io/ffmpeg, in a build without it.
#include "io/clip/sink.hpp"
#include "io/codecs.hpp"

namespace parallax::io {
namespace {

constexpr std::string_view lack =
    "this parallax was built without FFmpeg's libraries, so its only videos are "
    "YUV4MPEG (.y4m); install libavformat-dev and libswscale-dev, and build it again";

} // namespace

// NOLINTNEXTLINE(performance-unnecessary-value-param): the real one keeps it.
std::unique_ptr<Source> open_with_ffmpeg(const std::filesystem::path&, std::shared_ptr<ByteStream> input,
                                         ClipReader::Colour, ClipReader::Rotation) {
    fail_file(input->name(), "it is no picture, and ", lack);
}

std::unique_ptr<Sink> encode_with_ffmpeg(const std::filesystem::path& path, OutputFile&, const VideoFormat&,
                                         const VideoEncoding&) {
    fail_file(path, lack);
}

Image decode_run_length_bmp(std::string_view) {
    malformed(
        "it is run-length coded, and this parallax was built without FFmpeg's libraries; save it as PNG");
}

} // namespace parallax::io
