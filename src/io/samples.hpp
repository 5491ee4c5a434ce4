// Samples in memory and in files.
#pragma once

#include "core/fail.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <string>
#include <string_view>

namespace parallax::io {

/// The caller has checked that the bytes are there.
template <class T>
T load(std::string_view bytes, std::size_t offset, std::endian order = std::endian::little) {
    std::array<char, sizeof(T)> raw{};
    std::memcpy(raw.data(), bytes.data() + offset, sizeof(T));
    if (order != std::endian::native)
        std::reverse(raw.begin(), raw.end());
    return std::bit_cast<T>(raw);
}

/// Returns the position after the value.
template <class T>
char* store(char* position, T value, std::endian order = std::endian::little) {
    auto raw = std::bit_cast<std::array<char, sizeof(T)>>(value);
    if (order != std::endian::native)
        std::reverse(raw.begin(), raw.end());
    return std::copy(raw.begin(), raw.end(), position);
}

/// Lengthens `file` and returns the start of the new part.
inline char* extend(std::string& file, std::size_t bytes) {
    file.resize(file.size() + bytes);
    return file.data() + file.size() - bytes;
}

inline std::size_t row_bytes(const Image& image) {
    return image.bytes().size() / image.height();
}

/// Calls `function` with a span of the image's samples, whatever their type.
template <class AnyImage, class Function>
auto with_samples(AnyImage& image, Function function) {
    if (image.type() == SampleType::u8)
        return function(image.template samples<std::uint8_t>());
    if (image.type() == SampleType::u16)
        return function(image.template samples<std::uint16_t>());
    return function(image.template samples<float>());
}

inline float nominal_white(SampleType type) {
    return type == SampleType::u8 ? 255.0f : type == SampleType::u16 ? 65535.0f : 1.0f;
}

/// 0 to 1 as 0 to 255; anything else is clamped, and NaN is 0.
inline std::uint8_t to_byte(float value) {
    return static_cast<std::uint8_t>(std::lrint(value > 0 ? 255 * std::min(value, 1.0f) : 0));
}

inline void require_floats(const Image& image, int channels, std::string_view name) {
    if (image.channels() != channels || image.type() != SampleType::f32)
        refuse(name, " must be a float image of ", channels, channels == 1 ? " channel" : " channels");
}

} // namespace parallax::io
