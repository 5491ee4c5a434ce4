// NumPy arrays, with their channels first or last.
#include "io/codecs.hpp"
#include "io/numbers.hpp"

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

NumberType parse_type(std::string_view text, Purpose purpose) {
    NumberType type{.order = text.starts_with('>') ? std::endian::big : std::endian::little};
    const std::string_view code = text.substr(1, text.find_first_of("'\"") - 1);
    if (code.size() == 2 && std::string_view("1248").find(code[1]) != std::string_view::npos)
        type = {code[0] == 'b' ? NumberType::natural : NumberType::Kind{code[0]}, 8 * (code[1] - '0'),
                type.order};
    else
        type.bits = 0;
    if (purpose == Purpose::data && type.kind != NumberType::real)
        malformed("its type must be float16, float32 or float64");
    if (!type.is_readable() || std::string_view("uif").find(type.kind) == std::string_view::npos)
        malformed("its type must be one of integers or floats");
    return type;
}

/// In elements.
struct Axis {
    std::int64_t length = 1;
    std::size_t stride = 0;
};

/// Rows, columns and channels.
std::array<Axis, 3> axes_of(const std::vector<std::int64_t>& shape, bool column_major, int most_channels) {
    std::vector<Axis> axes(shape.size());
    std::size_t stride = 1;
    for (std::size_t i = 0; i < shape.size(); ++i) {
        const std::size_t axis = column_major ? i : shape.size() - 1 - i;
        axes[axis] = {shape[axis], stride};
        stride *= static_cast<std::size_t>(shape[axis]);
    }
    // A batch of one.
    if (axes.size() == 4 && axes[0].length == 1)
        axes.erase(axes.begin());
    if (axes.size() == 2)
        axes.emplace_back();
    const auto may_be_channels = [&](std::size_t axis) {
        return axes.size() == 3 && axes[axis].length >= 1 && axes[axis].length <= most_channels;
    };
    // Flow of one or two rows is written with its channels last too.
    if (may_be_channels(2) && (!may_be_channels(0) || axes[2].length <= 2))
        return {axes[0], axes[1], axes[2]};
    if (may_be_channels(0) && may_be_channels(2))
        malformed("its shape is ambiguous: the channels could be first or last");
    if (!may_be_channels(0))
        malformed("its shape must be (rows, columns), with up to ", most_channels, " channels first or last");
    return {axes[1], axes[2], axes[0]};
}

} // namespace

Decoded decode_npy(std::string_view bytes, Purpose purpose) {
    require_bytes(bytes.size(), 12);
    const bool version_1 = bytes[6] == 1;
    const std::size_t header_start = version_1 ? 10 : 12;
    const std::size_t header_bytes =
        version_1 ? load<std::uint16_t>(bytes, 8) : load<std::uint32_t>(bytes, 8);
    require_bytes(bytes.size(), header_start + header_bytes);
    const std::string_view header = bytes.substr(header_start, header_bytes);
    const std::string_view raster = bytes.substr(header_start + header_bytes);

    const std::string_view description = entry(header, "descr");
    const NumberType type = parse_type(description, purpose);
    const std::array axes =
        axes_of(parse_shape(entry(header, "shape")), entry(header, "fortran_order").starts_with("True"),
                purpose == Purpose::data ? 2 : 4);
    const Size size = checked_size(axes[1].length, axes[0].length);
    const auto stored = static_cast<int>(axes[2].length);
    require_bytes(raster.size(), size.area() * stored * type.bits / 8);

    Image image(size, purpose == Purpose::picture_with_alpha ? stored : std::min(stored, 3),
                type.sample_type());
    with_samples(image, [&]<class T>(std::span<T> samples) {
        auto sample = samples.begin();
        for (int y = 0; y < size.height; ++y)
            for (int x = 0; x < size.width; ++x)
                for (int channel = 0; channel < image.channels(); ++channel)
                    *sample++ = static_cast<T>(
                        type.at(raster, y * axes[0].stride + x * axes[1].stride + channel * axes[2].stride));
    });
    return {std::move(image), description.starts_with("|b") ? 1 : 0};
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
