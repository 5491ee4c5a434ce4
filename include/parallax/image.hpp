// Pictures and results in host memory.
//
// Ownership: an Image owns its samples and copies like a vector. Threading: as a vector; no GL context
// needed. Row order: row 0 first, rows tightly packed, channels interleaved. Files put the top row in row 0.
// Units: pictures run from 0 (black) to 255, 65535 or 1.0 (white); flow and disparity are floats in pixels.
#pragma once

#include <parallax/export.hpp>

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

namespace parallax {

struct Size {
    int width = 0;
    int height = 0;

    constexpr std::size_t area() const { return static_cast<std::size_t>(width) * height; }
    friend bool operator==(Size, Size) = default;
};

/// What flow and disparity hold where there is no answer.
inline constexpr float unknown = std::numeric_limits<float>::infinity();

inline bool is_known(float value) {
    return std::isfinite(value);
}

enum class SampleType { u8, u16, f32 };

/// One channel is grey, disparity or confidence; two are flow (u, v); three are RGB; four are RGBA.
class PARALLAX_API Image {
public:
    Image() = default;
    /// Filled with zeros.
    Image(Size size, int channels, SampleType type);
    Image(const Image& other) = default;
    Image& operator=(const Image& other) = default;
    /// A move leaves `other` equal to `Image()`.
    Image(Image&& other) noexcept { *this = std::move(other); }
    Image& operator=(Image&& other) noexcept {
        size_ = std::exchange(other.size_, {});
        channels_ = std::exchange(other.channels_, 0);
        type_ = std::exchange(other.type_, SampleType::u8);
        bytes_ = std::exchange(other.bytes_, {});
        return *this;
    }
    ~Image() = default;

    bool empty() const { return bytes_.empty(); }
    Size size() const { return size_; }
    int width() const { return size_.width; }
    int height() const { return size_.height; }
    int channels() const { return channels_; }
    SampleType type() const { return type_; }

    std::span<std::byte> bytes() { return bytes_; }
    std::span<const std::byte> bytes() const { return bytes_; }

    /// All samples. `T` is std::uint8_t, std::uint16_t or float; throws unless it matches `type()`.
    template <class T>
    std::span<T> samples() {
        require_type(type_of<T>());
        return {reinterpret_cast<T*>(bytes_.data()), bytes_.size() / sizeof(T)};
    }
    template <class T>
    std::span<const T> samples() const {
        require_type(type_of<T>());
        return {reinterpret_cast<const T*>(bytes_.data()), bytes_.size() / sizeof(T)};
    }

    /// One sample; the position is not checked.
    template <class T>
    T& at(int x, int y, int channel = 0) {
        return samples<T>()[index(x, y, channel)];
    }
    template <class T>
    const T& at(int x, int y, int channel = 0) const {
        return samples<T>()[index(x, y, channel)];
    }

    /// Same shape and the same bits.
    friend bool operator==(const Image&, const Image&) = default;

private:
    template <class T>
    static constexpr SampleType type_of() {
        if constexpr (std::is_same_v<T, std::uint8_t>) {
            return SampleType::u8;
        } else if constexpr (std::is_same_v<T, std::uint16_t>) {
            return SampleType::u16;
        } else {
            static_assert(std::is_same_v<T, float>, "samples are std::uint8_t, std::uint16_t or float");
            return SampleType::f32;
        }
    }
    void require_type(SampleType wanted) const {
        if (wanted != type_)
            throw_wrong_type(wanted);
    }
    [[noreturn]] void throw_wrong_type(SampleType wanted) const;
    std::size_t index(int x, int y, int channel) const {
        return (static_cast<std::size_t>(y) * size_.width + x) * channels_ + channel;
    }

    Size size_;
    int channels_ = 0;
    SampleType type_ = SampleType::u8;
    std::vector<std::byte> bytes_;
};

} // namespace parallax
