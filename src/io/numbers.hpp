// The kinds of number that TIFF files and NumPy arrays hold, and the sample type that each becomes.
#pragma once

#include "io/samples.hpp"

#include <glm/gtc/packing.hpp>

namespace parallax::io {

struct NumberType {
    /// NumPy's letters.
    enum Kind : char { natural = 'u', integer = 'i', real = 'f' };

    Kind kind = natural;
    int bits = 8;
    std::endian order = std::endian::native;

    /// Unsigned integers of up to 16 bits may be packed, with the highest bit first.
    bool is_readable() const {
        return bits == 16 || bits == 32 || bits == 64 || (kind == integer && bits == 8) ||
               (kind == natural && bits > 0 && bits < 16);
    }

    /// What is signed or wide becomes floats of the same values.
    SampleType sample_type() const {
        return kind != natural || bits > 16 ? SampleType::f32 : bits > 8 ? SampleType::u16 : SampleType::u8;
    }

    /// The number at this index. The caller has checked that the bytes are there.
    float at(std::string_view bytes, std::size_t index) const {
        const auto as = [&]<class T>(T) { return load<T>(bytes, index * sizeof(T), order); };
        const auto whole = [&]<class T>(T type) {
            return kind == natural ? static_cast<float>(as(type))
                                   : static_cast<float>(static_cast<std::make_signed_t<T>>(as(type)));
        };
        switch (bits) {
        case 8:
            return whole(std::uint8_t{});
        case 16:
            return kind == real ? glm::unpackHalf1x16(as(std::uint16_t{})) : whole(std::uint16_t{});
        case 32:
            return kind == real ? as(float{}) : whole(std::uint32_t{});
        case 64:
            return kind == real ? static_cast<float>(as(double{})) : whole(std::uint64_t{});
        default:
            unsigned value = 0;
            for (std::size_t bit = index * bits; bit < (index + 1) * bits; ++bit)
                value = value << 1 | (load<std::uint8_t>(bytes, bit / 8) >> (7 - bit % 8) & 1U);
            return static_cast<float>(value);
        }
    }
};

} // namespace parallax::io
