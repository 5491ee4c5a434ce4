// For libFuzzer. As in real use, the content chooses the parser. Any outcome but a result or an Error is a
// fault.
#include "io/calibration/entries.hpp"
#include "io/clip/y4m.hpp"
#include "io/codecs.hpp"

#include <cstdlib>

namespace {

using namespace parallax;

void fuzz_video(std::string_view bytes) {
    const std::size_t end = bytes.find('\n');
    const io::Y4mHeader header = io::parse_y4m_header(bytes.substr(0, end));
    if (const std::string_view rest = bytes.substr(end + 1); rest.size() >= header.frame_bytes())
        header.planes.decode(&rest[rest.size() - header.frame_bytes()]);
}

/// A form feed divides two files.
void fuzz_calibration(std::string_view bytes) {
    const std::size_t division = bytes.find('\f');
    std::vector files{io::parse_entries("first", bytes.substr(0, division))};
    if (division != std::string_view::npos)
        files.push_back(io::parse_entries("second", bytes.substr(division + 1)));
    const StereoRig rig = io::interpret(files, {{1024, 768}, bytes.size() % 2 == 0}).rig;
    if (!(rig.baseline > 0 && std::isfinite(rig.baseline) && rig.rectified_size.area() <= io::max_pixels))
        std::abort();
    rectification_map(rig.right, {3, 3});
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const std::string_view bytes(reinterpret_cast<const char*>(data), size);
    try {
        if (bytes.starts_with(io::y4m_signature))
            fuzz_video(bytes);
        else if (bytes.starts_with("Exif"))
            io::exif_orientation(bytes.substr(4));
        else if (io::format_name(bytes).empty())
            fuzz_calibration(bytes);
        else
            io::decode_bytes(bytes);
    } catch (const Error&) {
        return 0;
    }
    return 0;
}
