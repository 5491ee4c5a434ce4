// The files that options name: checking them before any work, and writing results to them.
#pragma once

#include "cli/command.hpp"

#include <parallax/io.hpp>

#include <optional>
#include <string>
#include <vector>

namespace parallax::tools {

struct Output {
    std::string option;
    /// Flow and disparity may also go to a .ppm, as a picture.
    io::Content content;
};

/// Refuses an output that cannot be written, or that is the same file as an input or another output. Options
/// that are absent are skipped, as they are by the `save` functions.
void check_files(const Arguments& arguments, std::vector<std::string> inputs, std::vector<Output> outputs);

/// Refuses a run that has none of the options, and so would write no result.
void require_an_output(const Arguments& arguments, const std::vector<std::string>& options);

/// Refuses an image from the file that `option` names unless it has the size of that from `other`.
void require_same_size(const Arguments& arguments, const std::string& option, Size size,
                       const std::string& other, Size other_size);

/// Whether `option` is there and has this extension, which is in lower case.
bool has_extension(const Arguments& arguments, const std::string& option, std::string_view extension);

Flag picture_flag();
/// --scale: the steps per pixel of disparity in an integer picture.
Flag scale_flag();
std::optional<float> chosen_scale(const Arguments& arguments, const std::string& option = "--scale");

/// How results become pictures.
struct Colouring {
    std::optional<float> full_motion;
    ColourMap map = ColourMap::turbo;
    std::optional<ColourRange> range;

    /// Of flow or disparity, by its channels.
    Image operator()(const Image& values) const;
};

Flag colour_motion_flag();
Flag colours_flag();
Flag colour_range_flag();
/// From those three. Refuses them unless there is --picture, or one of the `outputs` is a .ppm.
Colouring chosen_colouring(const Arguments& arguments, const std::vector<std::string>& outputs);

/// Flow or disparity, as data or in a .ppm as a picture. Warns of values that the format cannot hold.
void save_data(const Arguments& arguments, const std::string& option, const Image& values,
               const Colouring& colouring, std::optional<float> scale = std::nullopt);
/// To --picture. Returns the colours if they are wanted `for_video`.
Image save_picture(const Arguments& arguments, const Image& values, const Colouring& colouring,
                   bool for_video = false);
/// To --confidence.
void save_confidence(const Arguments& arguments, const Image& confidence);

} // namespace parallax::tools
