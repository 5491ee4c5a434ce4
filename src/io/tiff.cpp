// TIFF files, of one page or many.
#include "io/codecs.hpp"
#include "io/file.hpp"
#include "io/numbers.hpp"

#include <tiffio.h>

#include <charconv>
#include <cstdio>
#include <memory>
#include <set>
#include <vector>

namespace parallax::io {
namespace {

/// libtiff on bytes in memory, keeping its first error.
class Tiff {
public:
    explicit Tiff(std::string_view bytes) : bytes_(bytes) { open("rm"); }
    /// For writing.
    explicit Tiff(std::string& target) : target_(&target) { open("w"); }
    /// For writing more than memory holds. libtiff reads back what it wrote, to link the pages.
    Tiff(const os::File& file, bool is_big) : file_(&file) { open(is_big ? "w8" : "w"); }

    TIFF* get() const { return handle_.get(); }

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
    void open(const char* mode) {
        const auto close = [](thandle_t) { return 0; };
        const auto size = [](thandle_t self) -> toff_t { return from(self).size(); };
#if TIFFLIB_VERSION >= 20221213
        const std::unique_ptr<TIFFOpenOptions, void (*)(TIFFOpenOptions*)> options(TIFFOpenOptionsAlloc(),
                                                                                   TIFFOpenOptionsFree);
        TIFFOpenOptionsSetErrorHandlerExtR(options.get(), on_error, this);
        TIFFOpenOptionsSetWarningHandlerExtR(
            options.get(), [](TIFF*, void*, const char*, const char*, va_list) { return 1; }, nullptr);
        handle_.reset(TIFFClientOpenExt("TIFF", mode, this, read, write, seek, close, size, nullptr, nullptr,
                                        options.get()));
#else
        handle_.reset(TIFFClientOpen("TIFF", mode, this, read, write, seek, close, size, nullptr, nullptr));
#endif
        check(handle_ != nullptr);
    }

    std::size_t size() const {
        return file_ ? file_->seek(0, SEEK_END) : bytes_.size();
    }

    /// Runs a read or a write of the file at the position. No exception may cross libtiff's frames.
    template <class Transfer>
    tmsize_t transfer(Transfer count_moved) try {
        if (file_->seek(static_cast<std::int64_t>(position_), SEEK_SET) < 0)
            throw std::system_error(std::make_error_code(std::errc::invalid_seek));
        const std::size_t count = count_moved();
        position_ += count;
        return static_cast<tmsize_t>(count);
    } catch (const std::system_error& error) {
        if (error_.empty())
            error_ = reason_for(error.code());
        return -1;
    }

    static Tiff& from(void* self) {
        return *static_cast<Tiff*>(self);
    }

    static tmsize_t read(thandle_t self, void* target, tmsize_t count) {
        Tiff& tiff = from(self);
        if (tiff.file_)
            return tiff.transfer(
                [&] { return tiff.file_->read_some(std::span(static_cast<char*>(target), count)); });
        tiff.furthest_read_ = std::max<std::size_t>(tiff.furthest_read_, tiff.position_ + count);
        const std::size_t start = std::min(tiff.position_, tiff.bytes_.size());
        const std::size_t copied = tiff.bytes_.copy(static_cast<char*>(target), count, start);
        tiff.position_ += copied;
        return static_cast<tmsize_t>(copied);
    }

    static tmsize_t write(thandle_t self, void* source, tmsize_t count) {
        Tiff& tiff = from(self);
        if (tiff.file_)
            return tiff.transfer([&] {
                tiff.file_->write(std::string_view(static_cast<const char*>(source), count));
                return count;
            });
        std::string& file = *tiff.target_;
        file.resize(std::max<std::size_t>(file.size(), tiff.position_ + count));
        std::memcpy(&file[tiff.position_], source, count);
        tiff.position_ += count;
        tiff.bytes_ = file;
        return count;
    }

    static toff_t seek(thandle_t self, toff_t offset, int whence) {
        Tiff& tiff = from(self);
        const std::size_t origin = whence == SEEK_SET ? 0 : whence == SEEK_CUR ? tiff.position_ : tiff.size();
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
    std::string* target_ = nullptr;
    const os::File* file_ = nullptr;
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

NumberType number_type(const Tiff& tiff, Purpose purpose) {
    const auto format = tiff.field<std::uint16_t>(TIFFTAG_SAMPLEFORMAT);
    const NumberType type{format == SAMPLEFORMAT_IEEEFP ? NumberType::real
                          : format == SAMPLEFORMAT_INT  ? NumberType::integer
                                                        : NumberType::natural,
                          tiff.field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE)};
    if (format > SAMPLEFORMAT_VOID || !type.is_readable())
        malformed(
            "its samples must be unsigned integers of up to 16 bits, or real numbers of 8, 16, 32 or 64");
    // They would pass for floats, though they have some scale.
    if (purpose == Purpose::data && type.kind != NumberType::real && type.sample_type() == SampleType::f32)
        malformed("flow and disparity must be floats, or unsigned integers of up to 16 bits");
    return type;
}

bool has_alpha(const Tiff& tiff) {
    std::uint16_t count = 0;
    const std::uint16_t* kinds = nullptr;
    TIFFGetField(tiff.get(), TIFFTAG_EXTRASAMPLES, &count, &kinds);
    // OpenCV does not say what its fourth channel is.
    return count > 0 && (kinds[0] != EXTRASAMPLE_UNSPECIFIED ||
                         tiff.field<std::uint16_t>(TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_RGB);
}

/// At full depth, from strips or tiles, interleaved or in planes. `sources` has the stored channel for each.
Decoded read_samples(const Tiff& tiff, Size size, const std::vector<int>& sources, NumberType type) {
    const bool tiled = TIFFIsTiled(tiff.get());
    const bool planar = tiff.field<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
    const int stored_channels = tiff.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL);
    require_range("the samples per pixel", stored_channels, sources.back() + 1, 8);
    const Size block =
        tiled ? checked_size(tiff.field<std::uint32_t>(TIFFTAG_TILEWIDTH),
                             tiff.field<std::uint32_t>(TIFFTAG_TILELENGTH))
              : checked_size(size.width, std::min<std::uint32_t>(
                                             tiff.field<std::uint32_t>(TIFFTAG_ROWSPERSTRIP), size.height));
    const int step = planar ? 1 : stored_channels;

    const auto channels = static_cast<int>(sources.size());
    const std::size_t stride = (static_cast<std::size_t>(block.width) * step * type.bits + 7) / 8;
    const int white = type.sample_type() == SampleType::f32 ? 1 : (1 << type.bits) - 1;
    const bool negative = tiff.field<std::uint16_t>(TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_MINISWHITE;

    Image image(size, channels, type.sample_type());
    std::string buffer(stride * block.height, '\0');
    const auto read_block = [&](int left, int top, int plane) {
        TIFF* const file = tiff.get();
        const auto capacity = static_cast<tmsize_t>(buffer.size());
        const tmsize_t count =
            tiled ? TIFFReadEncodedTile(file, TIFFComputeTile(file, left, top, 0, plane), buffer.data(),
                                        capacity)
                  : TIFFReadEncodedStrip(file, TIFFComputeStrip(file, top, plane), buffer.data(), capacity);
        tiff.check(count > 0);
    };
    const auto copy_channel = [&](int left, int top, int channel) {
        const int first = planar ? 0 : sources[channel];
        with_samples(image, [&]<class T>(std::span<T> samples) {
            for (int y = 0; y < std::min(block.height, size.height - top); ++y) {
                const std::string_view row = std::string_view(buffer).substr(y * stride);
                for (int x = 0; x < std::min(block.width, size.width - left); ++x) {
                    const float value = type.at(row, x * step + first);
                    samples[((top + y) * size.width + left + x) * channels + channel] =
                        static_cast<T>(negative && channel < 3 ? static_cast<float>(white) - value : value);
                }
            }
        });
    };
    for (int top = 0; top < size.height; top += block.height)
        for (int left = 0; left < size.width; left += block.width)
            for (int channel = 0; channel < channels; ++channel) {
                if (planar || channel == 0)
                    read_block(left, top, sources[channel]);
                copy_channel(left, top, channel);
            }
    return {std::move(image), white};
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

Decoded read_page(const Tiff& tiff, std::string_view bytes, Purpose purpose) {
    const Size size = checked_size(tiff.field<std::uint32_t>(TIFFTAG_IMAGEWIDTH),
                                   tiff.field<std::uint32_t>(TIFFTAG_IMAGELENGTH));
    check_length(tiff, size, bytes.size());
    const NumberType type = number_type(tiff, purpose);
    const auto colours = tiff.field<std::uint16_t>(TIFFTAG_PHOTOMETRIC);
    const auto orientation = tiff.field<std::uint16_t>(TIFFTAG_ORIENTATION);
    const bool grey = colours == PHOTOMETRIC_MINISBLACK || colours == PHOTOMETRIC_MINISWHITE;
    if (type.bits < 8 || (!grey && colours != PHOTOMETRIC_RGB))
        return {upright(read_converted(tiff, size, orientation), orientation)};
    std::vector sources = grey ? std::vector{0} : std::vector{0, 1, 2};
    if (purpose == Purpose::picture_with_alpha && has_alpha(tiff))
        sources = grey ? std::vector{0, 0, 0, 1} : std::vector{0, 1, 2, 3};
    auto [image, white] = read_samples(tiff, size, sources, type);
    return {upright(std::move(image), orientation), white};
}

/// The numbers that follow the first `key`, with commas between them.
std::vector<std::size_t> numbers_after(std::string_view text, std::string_view key) {
    std::vector<std::size_t> numbers;
    for (std::size_t at = text.find(key); at != std::string_view::npos;) {
        text.remove_prefix(at + key.size());
        std::size_t number = 0;
        const char* const end = std::from_chars(text.data(), text.data() + text.size(), number).ptr;
        text.remove_prefix(end - text.data());
        numbers.push_back(number);
        key = ", ";
        at = text.starts_with(key) ? 0 : std::string_view::npos;
    }
    return numbers;
}

/// The lengths of the axes along which the pages lie, as ImageJ, OME and tifffile describe them.
std::vector<std::size_t> page_axes(std::string_view description) {
    std::vector<std::size_t> axes = numbers_after(description, R"("shape": [)");
    axes.resize(std::max<std::size_t>(axes.size(), 2) - 2);
    for (const char* key : {"\nchannels=", "\nslices=", "\nframes=", " SizeC=\"", " SizeZ=\"", " SizeT=\""})
        std::ranges::copy(numbers_after(description, key), std::back_inserter(axes));
    std::erase(axes, 1);
    return axes;
}

void write_page(const Tiff& tiff, const Image& picture) {
    const auto set = [&](std::uint32_t tag, int value) { TIFFSetField(tiff.get(), tag, value); };
    set(TIFFTAG_IMAGEWIDTH, picture.width());
    set(TIFFTAG_IMAGELENGTH, picture.height());
    set(TIFFTAG_ROWSPERSTRIP, picture.height());
    set(TIFFTAG_SAMPLESPERPIXEL, picture.channels());
    set(TIFFTAG_BITSPERSAMPLE,
        static_cast<int>(8 * row_bytes(picture)) / picture.width() / picture.channels());
    set(TIFFTAG_SAMPLEFORMAT, picture.type() == SampleType::f32 ? SAMPLEFORMAT_IEEEFP : SAMPLEFORMAT_UINT);
    set(TIFFTAG_PHOTOMETRIC, picture.channels() == 1 ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB);
    set(TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    const std::uint16_t alpha = EXTRASAMPLE_UNASSALPHA;
    if (picture.channels() == 4)
        TIFFSetField(tiff.get(), TIFFTAG_EXTRASAMPLES, 1, &alpha);
    // In the machine's own byte order, libtiff leaves the samples as they are.
    tiff.check(TIFFWriteRawStrip(tiff.get(), 0, const_cast<std::byte*>(picture.bytes().data()),
                                 static_cast<tmsize_t>(picture.bytes().size())) > 0 &&
               TIFFWriteDirectory(tiff.get()));
}

} // namespace

Decoded decode_tiff(std::string_view bytes, Purpose purpose) {
    Tiff tiff(bytes); // NOLINT(misc-const-correctness): libtiff's callbacks change it
    return read_page(tiff, bytes, purpose);
}

Decoded decode_tiff_page(std::string_view bytes, std::uint64_t page, Purpose purpose) {
    Tiff tiff(bytes); // NOLINT(misc-const-correctness): libtiff's callbacks change it
    tiff.check(TIFFSetSubDirectory(tiff.get(), page));
    return read_page(tiff, bytes, purpose);
}

std::vector<std::uint64_t> tiff_pages(const std::filesystem::path& path, std::size_t most) {
    // What has been touched of a mapped file counts as the process's memory until it is unmapped.
    constexpr int pages_at_once = 256;
    std::vector<std::uint64_t> pages;
    std::set<std::uint64_t> seen;
    for (std::uint64_t next = 0;;) {
        const InputFile file(path);
        Tiff tiff(file.bytes()); // NOLINT(misc-const-correctness): libtiff's callbacks change it
        tiff.check(next == 0 || TIFFSetSubDirectory(tiff.get(), next));
        for (int count = 0; count < pages_at_once; ++count) {
            const std::uint64_t page = TIFFCurrentDirOffset(tiff.get());
            if (!seen.insert(page).second)
                malformed("its pages go round in a circle");
            const bool is_thumbnail_or_mask = (tiff.field<std::uint32_t>(TIFFTAG_SUBFILETYPE) &
                                               (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) != 0;
            if (!is_thumbnail_or_mask || pages.empty())
                pages.push_back(page);
            if (pages.size() >= most || TIFFLastDirectory(tiff.get()))
                return pages;
            tiff.check(TIFFReadDirectory(tiff.get()));
        }
        next = TIFFCurrentDirOffset(tiff.get());
    }
}

std::string tiff_obstacle(const std::filesystem::path& path, std::size_t pages) {
    const InputFile file(path);
    Tiff tiff(file.bytes()); // NOLINT(misc-const-correctness): libtiff's callbacks change it
    const char* const text = tiff.field<const char*>(TIFFTAG_IMAGEDESCRIPTION);
    const std::string_view description = text ? text : "";
    // An axis may also be a page's own colours, or lie across files.
    if (const std::vector<std::size_t> axes = page_axes(description);
        pages > 1 && axes.size() > 1 && std::ranges::count(axes, pages) == 0)
        return concat(
            "it is a hyperstack, whose ", pages,
            " pages mix channels, slices or times; save one channel and slice as a stack of its own");
    if (pages > 1)
        return {};
    // A page that was split from a stack may have kept its description.
    const std::size_t page_bytes =
        TIFFScanlineSize64(tiff.get()) * tiff.field<std::uint32_t>(TIFFTAG_IMAGELENGTH);
    if (const std::vector<std::size_t> images = numbers_after(description, "\nimages=");
        !images.empty() && images[0] > 1 && file.bytes().size() / images[0] >= page_bytes)
        return concat("its ", images[0],
                      " frames lie behind one page, as ImageJ saves a stack of over 4 GB; "
                      "save it as a BigTIFF or an OME-TIFF, or as a sequence of pictures");
    if (const int samples = tiff.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL);
        samples > 2 && tiff.field<std::uint16_t>(TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_MINISBLACK)
        return concat("its one page has ", samples, " grey planes; if they are frames, save each as a page");
    return {};
}

std::string encode_tiff(const Image& picture) {
    std::string file;
    Tiff tiff(file); // NOLINT(misc-const-correctness): libtiff's callbacks change it
    write_page(tiff, picture);
    return file;
}

std::function<void(const Image&)> start_tiff_pages(const os::File& file, bool is_big) {
    return [tiff = std::make_shared<Tiff>(file, is_big)](const Image& page) { write_page(*tiff, page); };
}

} // namespace parallax::io
