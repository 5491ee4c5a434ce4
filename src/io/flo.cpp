// Middlebury's flow format.
#include "io/codecs.hpp"
#include "io/samples.hpp"

namespace parallax::io {
namespace {

constexpr std::size_t header_bytes = 12;
constexpr float unknown_marker = 1e10f;

} // namespace

Decoded decode_flo(std::string_view bytes) {
    require_bytes(bytes.size(), header_bytes);
    const Size size = checked_size(load<std::int32_t>(bytes, 4), load<std::int32_t>(bytes, 8));
    require_bytes(bytes.size(), header_bytes + size.area() * 2 * sizeof(float));
    Image flow(size, 2, SampleType::f32);
    const std::span values = flow.samples<float>();
    for (std::size_t i = 0; i < values.size(); ++i)
        values[i] = load<float>(bytes, header_bytes + i * sizeof(float));
    return {std::move(flow)};
}

std::string encode_flo(const Image& flow) {
    std::string file = "PIEH";
    char* position = extend(file, 2 * sizeof(std::int32_t) + flow.bytes().size());
    position = store<std::int32_t>(position, flow.width());
    position = store<std::int32_t>(position, flow.height());
    for (const float value : flow.samples<float>())
        position = store(position, is_known(value) ? value : unknown_marker);
    return file;
}

} // namespace parallax::io
