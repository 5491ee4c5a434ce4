// Takes the place of tiff.cpp when PARALLAX_WITH_TIFF is off.
#include "io/codecs.hpp"

namespace parallax::io {

Decoded decode_tiff(std::string_view) {
    malformed("this build of parallax has no libtiff; convert the file, or read it with another library");
}

} // namespace parallax::io
