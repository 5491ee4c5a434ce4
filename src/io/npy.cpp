// NumPy arrays of floats, shaped (rows, columns) or (rows, columns, channels).
#include "io/codecs.hpp"
#include "io/samples.hpp"

#include <charconv>
#include <vector>

namespace parallax::io {
namespace {

/// What follows `key` in the header's dictionary, to the end of the header.
std::string_view entry(std::string_view header, std::string_view key) {
    const std::size_t colon = header.find(':', header.find(key));
    const std::size_t start = header.find_first_not_of(": '\"(", colon);
    if (start == std::string_view::npos)
        malformed("its header has no '", key, "'");
    return header.substr(start);
}

std::vector<std::int64_t> parse_shape(std::string_view text) {
    std::vector<std::int64_t> shape;
    while (!text.starts_with(')')) {
        const auto [end, error] =
            std::from_chars(text.data(), text.data() + text.size(), shape.emplace_back());
        if (error != std::errc())
            malformed("its shape is not a list of numbers");
        text.remove_prefix(std::min(text.find_first_not_of("L, ", end - text.data()), text.size()));
    }
    return shape;
}

} // namespace

Decoded decode_npy(std::string_view bytes) {
    require_bytes(bytes.size(), 12);
    const bool version_1 = bytes[6] == 1;
    const std::size_t header_start = version_1 ? 10 : 12;
    const std::size_t header_bytes =
        version_1 ? load<std::uint16_t>(bytes, 8) : load<std::uint32_t>(bytes, 8);
    require_bytes(bytes.size(), header_start + header_bytes);
    const std::string_view header = bytes.substr(header_start, header_bytes);
    const std::string_view raster = bytes.substr(header_start + header_bytes);

    const std::string_view type = entry(header, "descr").substr(0, 3);
    if (type != "<f4" && type != ">f4" && type != "<f8" && type != ">f8")
        malformed("its type must be float32 or float64");
    const std::endian order = type[0] == '<' ? std::endian::little : std::endian::big;
    const std::size_t width = type[2] == '4' ? sizeof(float) : sizeof(double);
    const bool column_major = entry(header, "fortran_order").starts_with("True");
    std::vector<std::int64_t> shape = parse_shape(entry(header, "shape"));
    if (shape.size() == 2)
        shape.push_back(1);
    if (shape.size() != 3 || shape[2] < 1 || shape[2] > 2)
        malformed("its shape must be (rows, columns) or (rows, columns, 2)");
    const Size size = checked_size(shape[1], shape[0]);
    const auto channels = static_cast<int>(shape[2]);
    require_bytes(raster.size(), size.area() * channels * width);

    Image image(size, channels, SampleType::f32);
    const std::span values = image.samples<float>();
    std::size_t index = 0;
    for (std::size_t y = 0; y < static_cast<std::size_t>(size.height); ++y)
        for (int x = 0; x < size.width; ++x)
            for (int channel = 0; channel < channels; ++channel, ++index) {
                const std::size_t at = column_major ? y + size.height * (x + size.width * channel) : index;
                values[index] = width == sizeof(float)
                                    ? load<float>(raster, at * width, order)
                                    : static_cast<float>(load<double>(raster, at * width, order));
            }
    return {std::move(image)};
}

std::string encode_npy_header(std::string_view type, Size size, int channels, bool planar) {
    const std::string plane = concat(size.height, ", ", size.width);
    const std::string shape = channels == 1 ? plane
                              : planar      ? concat(channels, ", ", plane)
                                            : concat(plane, ", ", channels);
    std::string header = concat("{'descr': '", type, "', 'fortran_order': False, 'shape': (", shape, "), }");
    // The samples start at byte 128.
    header.resize(117, ' ');
    header += '\n';
    std::string start("\x93NUMPY\x01\x00", 8);
    store(extend(start, 2), static_cast<std::uint16_t>(header.size()));
    return start + header;
}

std::string encode_npy(const Image& values) {
    std::string file = encode_npy_header("<f4", values.size(), values.channels(), false);
    char* position = extend(file, values.bytes().size());
    for (const float value : values.samples<float>())
        position = store(position, value);
    return file;
}

} // namespace parallax::io
