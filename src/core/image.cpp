#include <parallax/image.hpp>

#include "core/fail.hpp"

namespace parallax {
namespace {

std::size_t sample_bytes(SampleType type) {
    return type == SampleType::u8 ? 1 : type == SampleType::u16 ? 2 : 4;
}

std::string_view type_name(SampleType type) {
    return type == SampleType::u8 ? "8-bit" : type == SampleType::u16 ? "16-bit" : "float";
}

} // namespace

Image::Image(Size size, int channels, SampleType type) : size_(size), channels_(channels), type_(type) {
    if (size.width < 1 || size.height < 1)
        refuse("an image must be at least 1x1, not ", size);
    require_range("an image's channels", channels, 1, 4);
    bytes_.resize(size.area() * channels * sample_bytes(type));
}

void Image::throw_wrong_type(SampleType wanted) const {
    refuse("the image holds ", type_name(type_), " samples, not ", type_name(wanted));
}

} // namespace parallax
