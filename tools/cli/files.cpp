#include "cli/files.hpp"

#include "cli/report.hpp"
#include "common/text.hpp"

#include <algorithm>
#include <cctype>

namespace parallax::tools {
namespace {

namespace fs = std::filesystem;

/// Also through links, and for files that do not exist yet. Pipes and devices hold nothing to lose.
bool same_file(const fs::path& a, const fs::path& b) {
    std::error_code error;
    if (fs::exists(a, error) || fs::exists(b, error))
        return fs::is_regular_file(a, error) && fs::equivalent(a, b, error);
    return a.filename() == b.filename() &&
           fs::equivalent(fs::absolute(a).parent_path(), fs::absolute(b).parent_path(), error);
}

Domain colour_maps() {
    return Domain::choices({"turbo", "grey", "hue"});
}

} // namespace

void check_files(const Arguments& arguments, std::vector<std::string> inputs, std::vector<Output> outputs) {
    inputs.emplace_back("--options");
    outputs.push_back({"--save-options", io::Content::text});
    std::vector<std::string> taken = inputs;
    for (const auto& [option, content] : outputs) {
        if (option == "--save-options")
            std::erase(taken, "--options");
        if (!arguments.has(option))
            continue;
        const std::string& path = arguments.text(option);
        for (const std::string& other : taken)
            if (std::ranges::any_of(arguments.list(other),
                                    [&](const std::string& file) { return same_file(path, file); }))
                refuse(path, ": ", option, " would overwrite the ",
                       std::ranges::count(inputs, other) ? "input " : "output ", other);
        taken.push_back(option);
        const bool colourable = content == io::Content::flow || content == io::Content::disparity;
        io::check_output(path, colourable && has_extension(arguments, option, ".ppm") ? io::Content::picture
                                                                                      : content);
    }
}

void require_an_output(const Arguments& arguments, const std::vector<std::string>& options) {
    if (std::ranges::any_of(options, [&](const std::string& option) { return arguments.has(option); }))
        return;
    std::string others;
    for (const std::string& option : std::span(options).subspan(1))
        others += (others.empty() ? "" : " or ") + option;
    refuse(options.front(), " is required, unless there is ", others);
}

void require_same_size(const Arguments& arguments, const std::string& option, Size size,
                       const std::string& other, Size other_size) {
    if (size != other_size)
        refuse("the sizes differ: ", arguments.text(option), " is ", size, " and ", arguments.text(other),
               " is ", other_size);
}

bool has_extension(const Arguments& arguments, const std::string& option, std::string_view extension) {
    return arguments.has(option) &&
           std::ranges::equal(fs::path(arguments.text(option)).extension().string(), extension, {},
                              [](unsigned char letter) { return std::tolower(letter); });
}

Flag picture_flag() {
    return {"--picture", "FILE", "The result in colours: .png or .ppm"};
}

Flag scale_flag() {
    return {"--scale", "X", "Steps per pixel of disparity in a PNG or PGM [256; none at 8 bits]"};
}

std::optional<float> chosen_scale(const Arguments& arguments, const std::string& option) {
    return arguments.value<float>(option, Domain::reals(0.001, 65535));
}

Image Colouring::operator()(const Image& values) const {
    return values.channels() == 2 ? io::colour_flow(values, full_motion)
                                  : io::colour_disparity(values, range, map);
}

Flag colour_motion_flag() {
    return {"--colour-motion", "X", "The motion at full saturation, in pixels [fitted]"};
}

Flag colours_flag() {
    return {"--colours", "NAME", "Disparity's colours: " + colour_maps().describe() + " [turbo]"};
}

Flag colour_range_flag() {
    return {"--colour-range", "LOW:HIGH", "The disparities at the ends of the colours [fitted]"};
}

Colouring chosen_colouring(const Arguments& arguments, const std::vector<std::string>& outputs) {
    const auto is_picture = [&](const std::string& option) {
        return has_extension(arguments, option, ".ppm");
    };
    for (const char* option : {"--colour-motion", "--colours", "--colour-range"})
        arguments.allow_only_if(arguments.has("--picture") || std::ranges::any_of(outputs, is_picture),
                                option, "a picture: --picture FILE, or a .ppm output");
    Colouring colouring;
    colouring.full_motion = arguments.value<float>("--colour-motion", Domain::reals(0.001, io::max_side));
    colouring.map = arguments.value<ColourMap>("--colours", colour_maps()).value_or(colouring.map);
    if (const auto ends = arguments.pair("--colour-range", ':', "LOW:HIGH", Domain::reals(-65536, 65536))) {
        colouring.range = {static_cast<float>(ends->first), static_cast<float>(ends->second)};
        if (colouring.range->low >= colouring.range->high)
            refuse("--colour-range must rise, which '", arguments.text("--colour-range"), "' does not");
    }
    return colouring;
}

void save_data(const Arguments& arguments, const std::string& option, const Image& values,
               const Colouring& colouring, std::optional<float> scale) {
    if (!arguments.has(option))
        return;
    const std::string& path = arguments.text(option);
    if (has_extension(arguments, option, ".ppm"))
        return io::write_picture(path, colouring(values));
    const bool flow = values.channels() == 2;
    const float steps = scale.value_or(io::default_disparity_scale);
    if (const std::size_t lost =
            flow ? io::write_flow(path, values) : io::write_disparity(path, values, steps))
        print_warning(join(path, ": ", lost, lost == 1 ? " pixel is" : " pixels are",
                           " outside this PNG's range of ",
                           flow ? "-512 to 512" : join("0 to ", 65536 / steps),
                           " px, and written as unknown; ", flow ? ".flo" : ".pfm", " holds any value"));
}

Image save_picture(const Arguments& arguments, const Image& values, const Colouring& colouring,
                   bool for_video) {
    if (arguments.has("--picture"))
        io::write_picture(arguments.text("--picture"), colouring(values));
    return for_video ? colouring(values) : Image();
}

void save_confidence(const Arguments& arguments, const Image& confidence) {
    if (arguments.has("--confidence"))
        io::write_confidence(arguments.text("--confidence"), confidence);
}

} // namespace parallax::tools
