#include "learned/weights_file.hpp"

#include "core/fail.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

namespace parallax::learned {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::string_view magic = "PXWEIGHT";
constexpr int version = 1;
constexpr std::size_t name_bytes = 24;
constexpr int most_channels = 1024;

template <class... Parts>
void require(bool condition, const Parts&... complaint) {
    if (!condition)
        fail(Error::Kind::internal, "the network's weights ", complaint...);
}

struct Reader {
    std::span<const std::byte> rest;

    void read(void* target, std::size_t bytes) {
        require(bytes <= rest.size(), "are cut short");
        std::memcpy(target, rest.data(), bytes);
        rest = rest.subspan(bytes);
    }
    int integer() {
        std::int32_t value = 0;
        read(&value, sizeof value);
        return value;
    }
    /// Filled up with zeros.
    std::string text(std::size_t bytes) {
        std::string letters(bytes, '\0');
        read(letters.data(), bytes);
        return letters.substr(0, letters.find('\0'));
    }
};

bool is_supported(const LayerShape& shape) {
    const auto fits = [](int channels, int multiple) {
        return channels > 0 && channels <= most_channels && channels % multiple == 0;
    };
    const bool keeps_size = shape.stride == 1 && (shape.kernel == 1 || shape.kernel == 3);
    const bool shrinks =
        (shape.stride == 2 || shape.stride == 4) && (shape.kernel == shape.stride || shape.kernel == 4);
    return fits(shape.inputs, 4) && fits(shape.outputs, 16) && (keeps_size || shrinks) &&
           shape.fan_in() <= most_fan_in;
}

bool is_finite(std::uint16_t half) {
    constexpr std::uint16_t exponent = 0x7c00;
    return (half & exponent) != exponent;
}

} // namespace

std::vector<StoredLayer> parse_weights(std::span<const std::byte> file) {
    Reader reader{file};
    require(reader.text(magic.size()) == magic, "are in another format");
    const int found = reader.integer();
    require(found == version, "have version ", found, ", not ", version);

    std::vector<StoredLayer> layers;
    for (int left = reader.integer(); left > 0; --left) {
        std::string name = reader.text(name_bytes);
        const LayerShape shape{reader.integer(), reader.integer(), reader.integer(), reader.integer()};
        require(is_supported(shape), "have a layer of an unsupported shape: ", name);
        layers.push_back({shape, std::move(name), {}});
    }
    for (StoredLayer& layer : layers) {
        layer.values.resize(static_cast<std::size_t>(layer.outputs) * (layer.fan_in() + 1));
        reader.read(layer.values.data(), std::span(layer.values).size_bytes());
        require(std::ranges::all_of(layer.values, is_finite), "are not finite in the layer ", layer.name);
    }
    require(reader.rest.empty(), "go on after their last layer");
    return layers;
}

} // namespace parallax::learned
