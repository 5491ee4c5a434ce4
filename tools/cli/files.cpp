#include "cli/files.hpp"

#include "cli/report.hpp"
#include "common/text.hpp"
#include "os/platform.hpp"
#include "os/program.hpp"

#include <parallax/calibration.hpp>

#include <algorithm>
#include <charconv>
#include <future>
#include <set>

namespace parallax::tools {
namespace {

namespace fs = std::filesystem;
using io::Content;

Content written_as(const Output& output) {
    const bool has_colours = output.content == Content::flow || output.content == Content::disparity;
    return has_colours && output.has_extension(".ppm") ? Content::picture : output.content;
}

Domain colour_maps() {
    return Domain::choices({"turbo", "grey", "hue"});
}

/// The number by which each name differs from the others; empty unless they all have one, and those rise.
std::vector<long double> numbers_in(const std::vector<fs::path>& files) {
    if (files.size() < 2)
        return {};
    const std::string first = files.front().stem().string();
    const std::string last = files.back().stem().string();
    const std::string_view shared(first.begin(), std::ranges::mismatch(first, last).in1);
    const std::size_t start = first.find_first_of("0123456789", shared.find_last_not_of("0123456789.") + 1);
    std::vector<long double> numbers;
    for (const fs::path& file : files) {
        const std::string name = file.stem().string();
        long double number = 0;
        if (start >= name.size() ||
            std::from_chars(&name[start], name.data() + name.size(), number, std::chars_format::fixed).ec !=
                std::errc() ||
            (!numbers.empty() && number <= numbers.back()))
            return {};
        numbers.push_back(number);
    }
    return numbers;
}

/// What is left of each name without the beginning and the end that they all share. No number is cut.
std::vector<std::string> distinct_parts(const std::vector<fs::path>& files) {
    std::vector<std::string> parts(files.size());
    std::ranges::transform(files, parts.begin(), [](const fs::path& file) { return file.stem().string(); });
    for (int end = 0; end < 2 && !parts.empty(); ++end) {
        std::string shared = parts.front();
        for (const std::string& part : parts)
            shared.erase(std::ranges::mismatch(shared, part).in1, shared.end());
        for (std::string& part : parts)
            std::ranges::reverse(part.erase(0, shared.find_last_not_of("0123456789") + 1));
    }
    return parts;
}

constexpr std::size_t nowhere = SIZE_MAX;

/// The first place at which two lists differ, if they have a name in common.
std::size_t first_difference(const std::vector<std::string>& left, const std::vector<std::string>& right) {
    const std::set<std::string> names(left.begin(), left.end());
    const auto [one, other] = std::ranges::mismatch(left, right);
    if (one == left.end() || other == right.end() ||
        std::ranges::none_of(right, [&](const std::string& name) { return names.contains(name); }))
        return nowhere;
    return one - left.begin();
}

} // namespace

void warn_of_further_frames(const File& file) {
    if (io::has_further_frames(file.path))
        print_warning(
            join(file.path, " has several frames, of which only the first is taken as ", file.flag));
}

io::LoadedFrame loaded(Image image) {
    const auto held = std::make_shared<const Image>(std::move(image));
    return {view_of(*held), held};
}

std::vector<Image> read_images(const std::vector<File>& files, bool with_alpha) {
    std::vector<std::future<Image>> decoding(files.size());
    std::ranges::transform(files, decoding.begin(), [=](const File& file) {
        return std::async(std::launch::async, with_alpha ? io::read_picture_with_alpha : io::read_picture,
                          file.path);
    });
    std::vector<Image> images(files.size());
    for (std::size_t i = 0; i < files.size(); ++i) {
        images[i] = decoding[i].get();
        require_same_size(files[0].path, images[0].size(), files[i].path, images[i].size());
    }
    std::ranges::for_each(files, warn_of_further_frames);
    return images;
}

std::vector<Picture> read_pictures(const std::vector<File>& files, bool with_alpha) {
    std::vector<Picture> pictures;
    for (Image& image : read_images(files, with_alpha))
        pictures.push_back({loaded(std::move(image)), files[pictures.size()].path});
    return pictures;
}

void require_same_size(const std::string& name, Size size, const std::string& other_name, Size other_size) {
    if (size != other_size)
        refuse("the images differ in size: ", name, " is ", size, " and ", other_name, " is ", other_size);
}

void require_partners(const std::vector<fs::path>& left, const std::vector<fs::path>& right) {
    const std::vector<long double> lefts = numbers_in(left);
    const std::vector<long double> rights = numbers_in(right);
    // Numbers that do not overlap are of two clocks or counters, and say nothing.
    const bool are_numbered = !lefts.empty() && !rights.empty();
    if (are_numbered && (lefts.back() < rights.front() || rights.back() < lefts.front()))
        return;
    std::size_t doubtful =
        are_numbered ? nowhere : first_difference(distinct_parts(left), distinct_parts(right));
    // Two cameras' timestamps differ a little, and one may count from 0 and the other from 1.
    for (std::size_t i = 1; i < std::min(lefts.size(), rights.size()); ++i) {
        const auto [shorter, longer] = std::minmax({lefts[i] - lefts[i - 1], rights[i] - rights[i - 1]});
        if (longer >= 1.5 * shorter && std::abs(lefts[i] - rights[i]) >= shorter / 2)
            refuse(
                left[i].string(), " and ", right[i].string(),
                " would be a pair, but their numbers fall out of step here, so a frame seems to be missing");
        if (std::abs(lefts[i - 1] - rights[i - 1]) >= shorter / 2)
            doubtful = std::min(doubtful, i - 1);
    }
    if (doubtful != nowhere)
        print_warning(join(left[doubtful].string(), " and ", right[doubtful].string(),
                           " are paired by their places in the order, though their numbers differ"));
}

void warn_of_gap(const std::vector<fs::path>& files) {
    const std::vector<long double> numbers = numbers_in(files);
    for (std::size_t i = 0; i < numbers.size(); ++i)
        if (numbers[i] != std::min(numbers[0], 1.0L) + i)
            return print_warning(join(files[i].string(), " goes with frame ", i,
                                      " by its place in the order, though its number differs"));
}

bool Output::is_in_colours() const {
    return *this && written_as(*this) == Content::picture;
}

Results::Results(const FlowResult& result)
    : Report(result), main(result.flow), backward(result.backward), confidence(result.confidence) {}

Results::Results(const StereoResult& result)
    : Report(result), main(result.disparity), confidence(result.confidence), depth(result.depth),
      left(result.left), right(result.right), cloud([result] { return point_cloud(result); }) {}

Results::Results(const InterpolationResult& result)
    : Report(result), main(result.picture), main_is_picture(true) {}

Results::Results(const WarpResult& result) : Report(result), main(result.picture), main_is_picture(true) {}

bool same_file(const fs::path& a, const fs::path& b) {
    std::error_code error;
    if (fs::exists(a, error) || fs::exists(b, error))
        return fs::is_regular_file(a, error) && fs::equivalent(a, b, error);
    return a.filename() == b.filename() &&
           fs::equivalent(fs::absolute(a).parent_path(), fs::absolute(b).parent_path(), error);
}

void make_folder_for(const fs::path& file) {
    if (os::names_null_device(file.string()))
        return;
    std::error_code error;
    if (fs::create_directories(fs::absolute(file).parent_path(), error); error)
        refuse(file.string(), ": cannot make its folder: ", error.message());
}

void check_files(const std::vector<File>& inputs, const std::vector<Output>& outputs) {
    for (auto output = outputs.begin(); output != outputs.end(); ++output) {
        if (!*output)
            continue;
        for (const File& input : inputs)
            if (input && !output->is_piped_array() && same_file(output->path, input.path) &&
                !(output->flag == "--save-options" && input.flag == "--options"))
                refuse(output->path, ": ", output->flag, " would overwrite the input ", input.flag);
        for (const Output& other : std::span(outputs.begin(), output))
            if (other && same_file(output->path, other.path))
                refuse(output->path, ": ", output->flag, " would overwrite the output ", other.flag);
        if (!output->is_piped_array())
            io::check_output(output->path, output->component ? Content::text : written_as(*output));
        else if (os::is_terminal(os::Stream::output))
            refuse("standard output is a terminal; pipe ", output->flag, " to a program or a file");
    }
}

Flag picture_flag() {
    return {"--picture", "FILE", "The result in colours: .png or .ppm"};
}

Flag scale_flag() {
    return {"--scale", "X", "Steps per pixel of disparity in a PNG or PGM [256; none at 8 bits]"};
}

Flag colour_motion_flag() {
    return {"--colour-motion", "X", "The motion at full saturation, in pixels [fitted]"};
}

Flag colours_flag() {
    return with_words({"--colours", "NAME", "Disparity's colours: " + colour_maps().describe() + " [turbo]"},
                      colour_maps());
}

Flag colour_range_flag() {
    return {"--colour-range", "LOW:HIGH", "The disparities at the ends of the colours [fitted]"};
}

std::optional<float> chosen_scale(const Arguments& arguments, const std::string& flag) {
    return arguments.value<float>(flag, Domain::reals(0.001, 65535));
}

Encoding::Encoding(const Arguments& arguments, const std::vector<Output>& outputs)
    : scale(chosen_scale(arguments)),
      full_motion(arguments.value<float>("--colour-motion", Domain::reals(0.001, io::max_side))),
      colours(arguments.value<ColourMap>("--colours", colour_maps())) {
    if (std::ranges::none_of(outputs, &Output::is_in_colours))
        arguments.forbid({"--colour-motion", "--colours", "--colour-range"},
                         "a picture: --picture FILE, or a .ppm output");
    if (const auto ends = arguments.pair("--colour-range", ':', "LOW:HIGH", Domain::reals(-65536, 65536))) {
        colour_range = {static_cast<float>(ends->first), static_cast<float>(ends->second)};
        if (colour_range->low >= colour_range->high)
            refuse("--colour-range must rise, which '", arguments.text("--colour-range"), "' does not");
    }
}

Image Encoding::picture_of(Image values) const {
    if (values.type() != SampleType::f32)
        return values;
    return values.channels() == 2
               ? io::colour_flow(values, full_motion)
               : io::colour_disparity(values, colour_range, colours.value_or(ColourMap::turbo));
}

void save(const Output& output, Image values, const Encoding& encoding) {
    if (!output)
        return;
    const std::string& path = output.path;
    if (output.component)
        return io::write_flow_component(path, values, *output.component, encoding.bound);
    const auto warn_of = [&](std::size_t lost, const std::string& range, const char* wider_format) {
        if (lost > 0)
            print_warning(join(path, ": ", lost, lost == 1 ? " pixel is" : " pixels are",
                               " outside this PNG's range of ", range, ", and written as unknown; ",
                               wider_format, " holds any value"));
    };
    const float steps = encoding.scale.value_or(io::default_disparity_scale);
    switch (written_as(output)) {
    case Content::flow:
        return warn_of(io::write_flow(path, values), "-512 to 512 px", ".flo");
    case Content::disparity:
        return warn_of(io::write_disparity(path, values, steps), join("0 to ", 65536 / steps, " px"), ".pfm");
    case Content::depth:
        return warn_of(io::write_depth(path, values, encoding.millimetres_per_unit), "65.535 m", ".pfm");
    case Content::confidence:
        return io::write_confidence(path, values);
    default:
        return io::write_picture(path, encoding.picture_of(std::move(values)));
    }
}

void save(const Output& output, const Results& results, const Encoding& encoding) {
    if (output && output.content == Content::cloud)
        io::write_cloud(output.path, results.cloud());
    else if (output.is_array())
        io::write_array(output.path, results.*output.array);
    else if (output && results.main_is_picture)
        (output.picture_format().alpha ? io::write_picture_with_alpha
                                       : io::write_picture)(output.path, results.main.image());
    else if (output)
        save(output, (results.*output.array).image(), encoding);
}

} // namespace parallax::tools
