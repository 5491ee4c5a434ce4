// Takes the place of tiff.cpp when PARALLAX_WITH_TIFF is off.
#include "io/codecs.hpp"

namespace parallax::io {

Decoded decode_tiff(std::string_view, Purpose) {
    malformed("this build of parallax has no libtiff; convert the file, or read it with another library");
}

Decoded decode_tiff_page(std::string_view bytes, std::uint64_t, Purpose purpose) {
    return decode_tiff(bytes, purpose);
}

std::vector<std::uint64_t> tiff_pages(const std::filesystem::path&, std::size_t) {
    return {0};
}

std::string tiff_obstacle(const std::filesystem::path&, std::size_t) {
    return {};
}

std::function<void(const Image&)> start_tiff_pages(const os::File&, bool) {
    return encode_tiff;
}

std::string encode_tiff(const Image&) {
    refuse("this build of parallax has no libtiff; write another format");
}

} // namespace parallax::io
