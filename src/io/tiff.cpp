// The first picture of a TIFF file.
#include "io/codecs.hpp"
#include "io/samples.hpp"

#include <tiffio.h>

#include <cstdio>
#include <memory>
#include <optional>
#include <vector>

namespace parallax::io {
namespace {

/// libtiff on bytes in memory, keeping its first error.
class Tiff {
public:
    explicit Tiff(std::string_view bytes) : bytes_(bytes) {
        const auto close = [](thandle_t) { return 0; };
        const auto size = [](thandle_t self) -> toff_t { return from(self).bytes_.size(); };
#if TIFFLIB_VERSION >= 20221213
        const std::unique_ptr<TIFFOpenOptions, void (*)(TIFFOpenOptions*)> options(TIFFOpenOptionsAlloc(),
                                                                                   TIFFOpenOptionsFree);
        TIFFOpenOptionsSetErrorHandlerExtR(options.get(), on_error, this);
        TIFFOpenOptionsSetWarningHandlerExtR(
            options.get(), [](TIFF*, void*, const char*, const char*, va_list) { return 1; }, nullptr);
        handle_.reset(TIFFClientOpenExt("TIFF", "rm", this, read, read, seek, close, size, nullptr, nullptr,
                                        options.get()));
#else
        handle_.reset(TIFFClientOpen("TIFF", "rm", this, read, read, seek, close, size, nullptr, nullptr));
#endif
        check(handle_ != nullptr);
    }

    TIFF* get() const {
        return handle_.get();
    }

    template <class T>
    T field(std::uint32_t tag) const {
        T value{};
        TIFFGetFieldDefaulted(get(), tag, &value);
        return value;
    }

    void check(bool succeeded) const {
        require_bytes(bytes_.size(), furthest_read_);
        if (!succeeded)
            malformed(error_.empty() ? "it is damaged" : error_);
    }

private:
    static Tiff& from(void* self) {
        return *static_cast<Tiff*>(self);
    }

    static tmsize_t read(thandle_t self, void* target, tmsize_t count) {
        Tiff& tiff = from(self);
        tiff.furthest_read_ = std::max<std::size_t>(tiff.furthest_read_, tiff.position_ + count);
        const std::size_t start = std::min(tiff.position_, tiff.bytes_.size());
        const std::size_t copied = tiff.bytes_.copy(static_cast<char*>(target), count, start);
        tiff.position_ += copied;
        return static_cast<tmsize_t>(copied);
    }

    static toff_t seek(thandle_t self, toff_t offset, int whence) {
        Tiff& tiff = from(self);
        const std::size_t origin = whence == SEEK_SET   ? 0
                                   : whence == SEEK_CUR ? tiff.position_
                                                        : tiff.bytes_.size();
        return tiff.position_ = origin + offset;
    }

    static int on_error(TIFF*, void* self, const char*, const char* format, va_list arguments) {
        std::array<char, 200> message{};
        std::vsnprintf(message.data(), message.size(), format, arguments);
        std::ranges::replace(message, '\n', ' ');
        if (from(self).error_.empty())
            from(self).error_ = message.data();
        return 1;
    }

    std::string_view bytes_;
    std::size_t position_ = 0;
    std::size_t furthest_read_ = 0;
    std::string error_;
    std::unique_ptr<TIFF, void (*)(TIFF*)> handle_{nullptr, TIFFClose};
};

void check_length(const Tiff& tiff, Size size, std::size_t file_bytes) {
    const std::uint32_t blocks =
        TIFFIsTiled(tiff.get()) ? TIFFNumberOfTiles(tiff.get()) : TIFFNumberOfStrips(tiff.get());
    for (std::uint32_t block = 0; block < blocks; ++block) {
        const std::size_t length = TIFFGetStrileByteCount(tiff.get(), block);
        if (length == 0)
            malformed("it is truncated (part ", block + 1, " of ", blocks, " is missing)");
        require_bytes(file_bytes, TIFFGetStrileOffset(tiff.get(), block) + length);
    }
    // LZW's longest string, of 4096 bytes, takes a 12-bit code.
    constexpr std::size_t max_lzw_ratio = 4096 * 8 / 12;
    const std::size_t plain_bytes = TIFFScanlineSize64(tiff.get()) * size.height;
    switch (tiff.field<std::uint16_t>(TIFFTAG_COMPRESSION)) {
    case COMPRESSION_NONE:
        return require_bytes(file_bytes, plain_bytes);
    case COMPRESSION_PACKBITS:
    case COMPRESSION_LZW:
        return require_bytes(file_bytes, plain_bytes / max_lzw_ratio);
    case COMPRESSION_DEFLATE:
    case COMPRESSION_ADOBE_DEFLATE:
        return require_bytes(file_bytes, plain_bytes / max_deflate_ratio);
    default:
        return;
    }
}

std::optional<SampleType> sample_type(const Tiff& tiff) {
    const auto bits = tiff.field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE);
    const auto format = tiff.field<std::uint16_t>(TIFFTAG_SAMPLEFORMAT);
    if (format == SAMPLEFORMAT_IEEEFP && bits == 32)
        return SampleType::f32;
    if (format != SAMPLEFORMAT_UINT || (bits > 8 && bits != 16))
        malformed("its samples must be unsigned 8- or 16-bit integers, or 32-bit floats");
    return bits == 16 ? SampleType::u16 : bits == 8 ? std::optional(SampleType::u8) : std::nullopt;
}

/// Grey or RGB at full depth, from strips or tiles, interleaved or in planes.
Image read_samples(const Tiff& tiff, Size size, int channels, SampleType type) {
    const bool tiled = TIFFIsTiled(tiff.get());
    const bool planar = tiff.field<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
    const int stored_channels = tiff.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL);
    require_range("the samples per pixel", stored_channels, channels, 8);
    const Size block =
        tiled ? checked_size(tiff.field<std::uint32_t>(TIFFTAG_TILEWIDTH),
                             tiff.field<std::uint32_t>(TIFFTAG_TILELENGTH))
              : checked_size(size.width, std::min<std::uint32_t>(
                                             tiff.field<std::uint32_t>(TIFFTAG_ROWSPERSTRIP), size.height));
    const int step = planar ? 1 : stored_channels;

    Image image(size, channels, type);
    with_samples(image, [&]<class T>(std::span<T> samples) {
        std::vector<T> buffer(block.area() * step);
        const auto capacity = static_cast<tmsize_t>(buffer.size() * sizeof(T));
        const auto read_block = [&](int left, int top, int plane) {
            TIFF* const file = tiff.get();
            const tmsize_t count =
                tiled
                    ? TIFFReadEncodedTile(file, TIFFComputeTile(file, left, top, 0, plane), buffer.data(),
                                          capacity)
                    : TIFFReadEncodedStrip(file, TIFFComputeStrip(file, top, plane), buffer.data(), capacity);
            tiff.check(count > 0);
            for (int y = 0; y < std::min(block.height, size.height - top); ++y)
                for (int x = 0; x < std::min(block.width, size.width - left); ++x)
                    std::copy_n(&buffer[(y * block.width + x) * step], planar ? 1 : channels,
                                &samples[((top + y) * size.width + left + x) * channels + plane]);
        };
        for (int plane = 0; plane < (planar ? channels : 1); ++plane)
            for (int top = 0; top < size.height; top += block.height)
                for (int left = 0; left < size.width; left += block.width)
                    read_block(left, top, plane);

        if (tiff.field<std::uint16_t>(TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_MINISWHITE)
            for (T& sample : samples)
                sample = static_cast<T>(nominal_white(type) - sample);
    });
    return image;
}

/// Palettes, YCbCr, CMYK and fewer than 8 bits, which libtiff converts to 8-bit colour. Rows stay as stored.
Image read_converted(const Tiff& tiff, Size size, int orientation) {
    std::vector<std::uint32_t> packed(size.area());
    tiff.check(TIFFReadRGBAImageOriented(tiff.get(), size.width, size.height, packed.data(), orientation, 1));
    Image image(size, 3, SampleType::u8);
    auto sample = image.samples<std::uint8_t>().begin();
    for (const std::uint32_t pixel : packed)
        for (const std::uint32_t value : {TIFFGetR(pixel), TIFFGetG(pixel), TIFFGetB(pixel)})
            *sample++ = static_cast<std::uint8_t>(value);
    return image;
}

} // namespace

Decoded decode_tiff(std::string_view bytes) {
    Tiff tiff(bytes); // NOLINT(misc-const-correctness): libtiff's callbacks change it
    const Size size = checked_size(tiff.field<std::uint32_t>(TIFFTAG_IMAGEWIDTH),
                                   tiff.field<std::uint32_t>(TIFFTAG_IMAGELENGTH));
    check_length(tiff, size, bytes.size());
    const std::optional<SampleType> type = sample_type(tiff);
    const auto colours = tiff.field<std::uint16_t>(TIFFTAG_PHOTOMETRIC);
    const auto orientation = tiff.field<std::uint16_t>(TIFFTAG_ORIENTATION);
    const bool grey = colours == PHOTOMETRIC_MINISBLACK || colours == PHOTOMETRIC_MINISWHITE;
    return {upright(type && (grey || colours == PHOTOMETRIC_RGB)
                        ? read_samples(tiff, size, grey ? 1 : 3, *type)
                        : read_converted(tiff, size, orientation),
                    orientation)};
}

} // namespace parallax::io
