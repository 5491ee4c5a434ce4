// PGM, PPM and PFM, which share a header of numbers in text.
#include "io/codecs.hpp"
#include "io/samples.hpp"

#include <charconv>

namespace parallax::io {
namespace {

constexpr std::string_view blanks = " \t\r\n\v\f";

/// Reads the numbers that follow the two-letter signature.
class Scanner {
public:
    explicit Scanner(std::string_view bytes) : rest_(bytes.substr(2)) {}

    template <class T>
    T number(std::string_view name) {
        skip_to(rest_.find_first_not_of(blanks));
        while (rest_.starts_with('#')) {
            skip_comment();
            skip_to(rest_.find_first_not_of(blanks));
        }
        if (rest_.starts_with('+'))
            skip_to(1);
        require_bytes(rest_.size(), 1);
        T value{};
        const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value);
        skip_to(end - rest_.data());
        if (error != std::errc() ||
            !(rest_.empty() || rest_[0] == '#' || blanks.find(rest_[0]) != std::string_view::npos))
            malformed(name, " is not a valid number");
        return value;
    }

    Size size() {
        const auto width = number<std::int64_t>("the width");
        return checked_size(width, number<std::int64_t>("the height"));
    }

    /// The binary samples. One blank comes before them, or CR LF if the file's length says so.
    std::string_view raster(std::size_t bytes) {
        if (rest_.starts_with('#'))
            skip_comment();
        skip_to(rest_.starts_with("\r\n") && rest_.size() >= bytes + 2 ? 2 : 1);
        require_bytes(rest_.size(), bytes);
        return rest_;
    }

    std::size_t bytes_left() const { return rest_.size(); }

private:
    void skip_to(std::size_t position) { rest_.remove_prefix(std::min(position, rest_.size())); }
    void skip_comment() { skip_to(rest_.find_first_of("\r\n")); }

    std::string_view rest_;
};

} // namespace

Decoded decode_pnm(std::string_view bytes) {
    const bool text = bytes[1] == '2' || bytes[1] == '3';
    const int channels = bytes[1] == '3' || bytes[1] == '6' ? 3 : 1;
    Scanner scanner(bytes);
    const Size size = scanner.size();
    const auto white = scanner.number<int>("the maximum value");
    require_range("the maximum value", white, 1, 65535);
    const bool wide = white > 255;
    const std::size_t count = size.area() * channels;
    if (text)
        require_bytes(scanner.bytes_left(), 2 * count);
    const std::string_view raster = text ? "" : scanner.raster(wide ? 2 * count : count);

    Image image(size, channels, wide ? SampleType::u16 : SampleType::u8);
    const auto fill = [&]<class T>(std::span<T> samples) {
        for (std::size_t i = 0; i < count; ++i) {
            const int value =
                text ? scanner.number<int>("a sample") : load<T>(raster, i * sizeof(T), std::endian::big);
            require_range("a sample", value, 0, white);
            samples[i] = static_cast<T>(value);
        }
    };
    if (wide)
        fill(image.samples<std::uint16_t>());
    else
        fill(image.samples<std::uint8_t>());
    return {std::move(image), white == 255 || white == 65535 ? 0 : white};
}

std::string encode_ppm(const Image& picture) {
    std::string file =
        concat("P6\n", picture.width(), ' ', picture.height(), '\n', nominal_white(picture.type()), '\n');
    const int copies = 3 / picture.channels();
    char* position = extend(file, copies * picture.bytes().size());
    with_samples(picture, [&](auto samples) {
        for (const auto sample : samples)
            for (int copy = 0; copy < copies; ++copy)
                position = store(position, sample, std::endian::big);
    });
    return file;
}

Decoded decode_pfm(std::string_view bytes) {
    const int channels = bytes[1] == 'F' ? 3 : 1;
    Scanner scanner(bytes);
    const Size size = scanner.size();
    // Only the sign counts: Middlebury's files hold whole pixels under a scale of 1/255.
    const auto scale = scanner.number<double>("the scale");
    if (scale == 0 || !std::isfinite(scale))
        malformed("the scale, whose sign gives the byte order, is ", scale);
    const std::endian order = scale < 0 ? std::endian::little : std::endian::big;
    const std::string_view raster = scanner.raster(size.area() * channels * sizeof(float));

    Image image(size, channels, SampleType::f32);
    std::size_t offset = 0;
    for (int y = size.height - 1; y >= 0; --y)
        for (float& value : std::span(&image.at<float>(0, y), size.width * channels)) {
            value = load<float>(raster, offset, order);
            offset += sizeof(float);
        }
    return {std::move(image)};
}

std::string encode_pfm(const Image& values) {
    std::string file =
        concat(values.channels() == 1 ? "Pf\n" : "PF\n", values.width(), ' ', values.height(), "\n-1.0\n");
    char* position = extend(file, values.bytes().size());
    for (int y = values.height() - 1; y >= 0; --y)
        for (const float value : std::span(&values.at<float>(0, y), values.width() * values.channels()))
            position = store(position, value);
    return file;
}

} // namespace parallax::io
