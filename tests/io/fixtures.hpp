// Files for the tests, made without parallax::io.
#pragma once

#include <parallax/image.hpp>

#include <algorithm>
#include <filesystem>
#include <string>
#include <vector>

namespace parallax::test {

/// A new folder, removed with its contents.
class Folder {
public:
    Folder();
    Folder(const Folder&) = delete;
    Folder& operator=(const Folder&) = delete;
    ~Folder();

    std::filesystem::path operator/(const std::string& name) const { return path_ / name; }
    /// A file with these bytes.
    std::filesystem::path file(const std::string& bytes, const std::string& name = "file") const;
    std::size_t file_count() const;

private:
    std::filesystem::path path_;
};

std::string read_bytes(const std::filesystem::path& path);

/// "00 ff" as two bytes.
std::string from_hex(const std::string& digits);

template <class T>
Image image_of(Size size, int channels, const std::vector<T>& samples) {
    Image image(size, channels,
                sizeof(T) == 1   ? SampleType::u8
                : sizeof(T) == 2 ? SampleType::u16
                                 : SampleType::f32);
    std::copy(samples.begin(), samples.end(), image.samples<T>().begin());
    return image;
}

template <class T>
std::vector<T> samples_of(const Image& image) {
    return {image.samples<T>().begin(), image.samples<T>().end()};
}

/// Seeded, over the type's whole range; floats are from -100 to 100.
Image random_image(Size size, int channels, SampleType type);

/// `rows` are packed as the PNG standard has them. A palette's entry i is (i, 2i, 3i).
std::string png_file(Size size, int bit_depth, int colour_type, const std::string& rows,
                     bool interlaced = false);

struct JpegLayout {
    bool progressive = false;
    int orientation = 0;
};
/// At the best quality. Four channels are CMYK as Adobe stores it.
std::string jpeg_file(const Image& image, const JpegLayout& layout = {});

struct TiffLayout {
    bool big_endian = false;
    bool tiled = false;
    bool planar = false;
    bool lzw = false;
    int orientation = 1;
    /// By default grey or RGB, from the channels.
    int photometric = -1;
};
std::string tiff_file(const Image& image, const TiffLayout& layout = {});

/// 2x2: red and green above blue and white.
std::string bmp_file();

/// `header` is the dictionary's contents.
std::string npy_file(const std::string& header, const std::string& samples);

} // namespace parallax::test
