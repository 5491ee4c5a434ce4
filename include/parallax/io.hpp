// Pictures, flow and disparity in files, and colours for looking at them. Link parallax::io.
//
// Ownership: every function borrows its arguments for the call and returns values that own their data.
// Threading: any thread, any number at once; no GL context needed.
// Units: as image.hpp; a value that a file does not know is `unknown`. Row order: row 0 is the top row.
// Formats: a file's content decides how it is read, and its extension, in any case, how it is written.
// Errors name the file. A written file appears whole or not at all.
#pragma once

#include <parallax/colour.hpp>
#include <parallax/error.hpp>
#include <parallax/export.hpp>
#include <parallax/image.hpp>
#include <parallax/options.hpp>

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string_view>
#include <utility>

namespace parallax::io {

/// Larger files are refused from their headers.
inline constexpr int max_side = 16'384;
inline constexpr std::size_t max_pixels = 100'000'000;

/// KITTI's steps per pixel of disparity.
inline constexpr float default_disparity_scale = 256;

/// PNG, JPEG, TIFF, OpenEXR, WebP, GIF, BMP, TGA, PGM, PPM, PFM or .npy, as upright grey or RGB at the file's
/// own depth. Signed and 32-bit integers become floats of the same values. Alpha is dropped.
PARALLAX_API Image read_picture(const std::filesystem::path& path);
/// The same, but RGBA if the file has alpha.
PARALLAX_API Image read_picture_with_alpha(const std::filesystem::path& path);

/// Two pictures of one size, decoded at once and ready for matching: samples that use only a part of their
/// type's range (12 bits of 16, or floats that count to 255) are scaled so that white is white in both.
PARALLAX_API std::pair<Image, Image> read_pair(const std::filesystem::path& first,
                                               const std::filesystem::path& second);

/// That scaling alone. Returns the factor that each picture's samples were multiplied by.
PARALLAX_API std::pair<float, float> match_levels(Image& first, Image& second);

struct Data {
    /// Floats: two channels of flow, or one of disparity.
    Image values;
    /// Whether the file held disparity as integers, so that the scale applied.
    bool scaled = false;
};

/// Flow from .flo, .npy, OpenEXR, KITTI PNG or three-channel PFM; disparity from PFM, .npy or a grey picture.
/// That holds disparity times `scale`, and 0 where unknown; an 8-bit one is refused unless `scale` is given.
PARALLAX_API Data read_data(const std::filesystem::path& path, std::optional<float> scale = std::nullopt);
/// As `read_data`, refusing the other kind.
PARALLAX_API Image read_flow(const std::filesystem::path& path);
PARALLAX_API Image read_disparity(const std::filesystem::path& path,
                                  std::optional<float> scale = std::nullopt);
/// One float channel from PFM, .npy or a grey picture, whose white becomes 1.
PARALLAX_API Image read_confidence(const std::filesystem::path& path);

enum class Content { picture, flow, disparity, confidence, text, depth, cloud };

/// Throws what writing would throw for the extension, the folder or the permissions. Changes nothing.
PARALLAX_API void check_output(const std::filesystem::path& path, Content content);

/// What a picture file can hold.
struct PictureFormat {
    bool integers = false;
    bool floats = false;
    bool alpha = false;
};
/// By the extension, which must be a picture's.
PARALLAX_API PictureFormat picture_format(const std::filesystem::path& path);

/// .png or .ppm from integers, .tif from any samples, and .exr or .pfm as floats with white at 1. Alpha is
/// dropped.
PARALLAX_API void write_picture(const std::filesystem::path& path, const Image& picture);
/// The same, but alpha is written, or refused if the format has none.
PARALLAX_API void write_picture_with_alpha(const std::filesystem::path& path, const Image& picture);
/// .flo, .npy, .exr or KITTI .png. Returns how many pixels were out of the format's range and became unknown.
PARALLAX_API std::size_t write_flow(const std::filesystem::path& path, const Image& flow);
/// .pfm, .npy, or a 16-bit .png of disparity times `scale`. Returns the same count as `write_flow`.
PARALLAX_API std::size_t write_disparity(const std::filesystem::path& path, const Image& disparity,
                                         float scale = default_disparity_scale);
/// .pfm, .npy or an 8-bit .png.
PARALLAX_API void write_confidence(const std::filesystem::path& path, const Image& confidence);
PARALLAX_API void write_text(const std::filesystem::path& path, std::string_view text);

/// FlowOptions or StereoOptions as JSON, by the keys of options.hpp. Every option is written, so the file
/// keeps its meaning when a release retunes a preset.
template <class Options>
PARALLAX_API void write_options(const std::filesystem::path& path, const Options& options);
/// With `overrides` applied as `make_options` applies them.
template <class Options>
PARALLAX_API Options read_options(const std::filesystem::path& path, const Settings& overrides = {});

/// 8-bit RGB from the Middlebury wheel: hue is direction, and saturation is full at `full_motion` pixels,
/// by default the motion that 99 % of the pixels stay within. Unknown is black.
PARALLAX_API Image colour_flow(const Image& flow, std::optional<float> full_motion = std::nullopt);

/// 8-bit RGB. The default range leaves out the extreme 0.5 % at each end. Unknown is black.
PARALLAX_API Image colour_disparity(const Image& disparity, std::optional<ColourRange> range = std::nullopt,
                                    ColourMap map = ColourMap::turbo);

} // namespace parallax::io
