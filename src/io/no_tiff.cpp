// Takes the place of tiff.cpp when PARALLAX_WITH_TIFF is off.
#include "io/codecs.hpp"

namespace parallax::io {

Decoded decode_tiff(std::string_view, Purpose) {
    malformed("this build of parallax has no libtiff; convert the file, or read it with another library");
}

std::string encode_tiff(const Image&) {
    refuse("this build of parallax has no libtiff; write another format");
}

} // namespace parallax::io
