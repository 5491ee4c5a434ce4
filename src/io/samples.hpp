// Samples in memory and in files.
#pragma once

#include "core/samples.hpp"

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

} // namespace parallax::io
