// Reading pictures, and the outputs that flags name: checking them before any work, and writing to them.
#pragma once

#include "cli/command.hpp"

#include <parallax/clip.hpp>
#include <parallax/engine.hpp>

namespace parallax::tools {

/// A frame for the engine, and its name for messages.
struct Picture : io::LoadedFrame {
    std::string name;
};

io::LoadedFrame loaded(Image image);

/// For a file that is read as one picture.
void warn_of_further_frames(const File& file);

/// Decodes the files at once, and refuses a difference in size.
std::vector<Image> read_images(const std::vector<File>& files, bool with_alpha = false);
std::vector<Picture> read_pictures(const std::vector<File>& files, bool with_alpha = false);
void require_same_size(const std::string& name, Size size, const std::string& other_name, Size other_size);

/// Refuses the first place at which the numbers in two lists of names, as long as each other or not, fall out
/// of step. Warns of the first pair whose numbers differ where they seem meant to agree.
void require_partners(const std::vector<std::filesystem::path>& left,
                      const std::vector<std::filesystem::path>& right);

/// Warns unless the names of files that go with a clip's frames count from 0 or 1 without a gap, if they
/// count.
void warn_of_gap(const std::vector<std::filesystem::path>& files);

/// Any result of the engine, as the outputs take it.
struct Results : Report {
    Results(const FlowResult& result);
    Results(const StereoResult& result);
    Results(const InterpolationResult& result);
    Results(const WarpResult& result);
    explicit Results(const Report& report) : Report(report) {}

    /// The flow, the disparity or the picture.
    ResultArray main;
    /// Then its floats are no values to be drawn in colours.
    bool main_is_picture = false;
    ResultArray backward, confidence, depth, left, right;
    std::function<std::vector<CloudPoint>()> cloud;
};

struct Output : File {
    /// Flow and disparity go to a picture, or to a .ppm, in colours.
    io::Content content = io::Content::picture;
    ResultArray Results::*array = &Results::main;
    /// With --bound: 0 for a flow's x and 1 for its y, as a picture.
    std::optional<int> component;

    /// Whether it is .npy on standard output.
    bool is_piped_array() const { return path == "-" && content != io::Content::picture && array; }
    /// Whether the result goes there in its own samples, without becoming an Image.
    bool is_array() const { return is_piped_array() || is_discarded() || has_extension(".npy"); }
    bool is_in_colours() const;
    bool is_compressed_video() const {
        return io::is_video_name(path) && path != "-" && !has_extension(".y4m");
    }
    /// What it can hold of a picture. Refuses a name that is neither a picture's nor a video's.
    io::PictureFormat picture_format() const {
        return io::is_video_name(path) ? io::PictureFormat{.integers = true} : io::picture_format(path);
    }
};

/// Also through links, and for files that do not exist yet. Pipes and devices hold nothing to lose.
bool same_file(const std::filesystem::path& a, const std::filesystem::path& b);

void make_folder_for(const std::filesystem::path& file);

/// Refuses an output that cannot be written, or that is the same file as an input or another output. Files
/// that were not given are skipped, here and by `save`.
void check_files(const std::vector<File>& inputs, const std::vector<Output>& outputs);

Flag picture_flag();
Flag scale_flag();
Flag colour_motion_flag();
Flag colours_flag();
Flag colour_range_flag();
std::optional<float> chosen_scale(const Arguments& arguments, const std::string& flag = "--scale");

/// How flow, disparity and depth become colours or a PNG's integers.
struct Encoding {
    Encoding() = default;
    /// From --scale and the flags for colours, which are refused unless an output is in colours.
    Encoding(const Arguments& arguments, const std::vector<Output>& outputs);

    /// Flow or disparity in colours; a picture as it is.
    Image picture_of(Image values) const;

    /// The motion at black and white, for an output of one component.
    float bound = 1;
    /// Steps per pixel of disparity.
    std::optional<float> scale;
    double millimetres_per_unit = 1;
    std::optional<float> full_motion;
    std::optional<ColourMap> colours;
    std::optional<ColourRange> colour_range;
};

/// Both warn of values that the format cannot hold.
void save(const Output& output, Image values, const Encoding& encoding);
void save(const Output& output, const Results& results, const Encoding& encoding);

} // namespace parallax::tools
