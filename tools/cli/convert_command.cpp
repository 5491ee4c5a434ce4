#include "cli/folders.hpp"
#include "cli/job.hpp"
#include "common/text.hpp"

#include <set>

namespace parallax::tools {
namespace {

void convert(const Arguments& arguments, const File& input, const File& output, const Output& picture) {
    Output data{output, io::Content::disparity, nullptr};
    const Encoding encoding(arguments, {data, picture});
    const std::optional<float> input_scale = chosen_scale(arguments, "--input-scale");

    const auto [values, scaled] = io::read_data(input.path, input_scale ? input_scale : encoding.scale);
    const bool is_flow = values.channels() == 2;
    if ((is_flow || !data.has_extension(".png")) && (!scaled || input_scale))
        arguments.forbid({"--scale"}, "disparity in a PNG or PGM");
    if (!scaled)
        arguments.forbid({"--input-scale"}, "disparity in a PNG or PGM");
    if (is_flow) {
        data.content = io::Content::flow;
        arguments.forbid({"--colours", "--colour-range"}, "disparity");
    } else {
        arguments.forbid({"--colour-motion"}, "flow");
    }
    check_files({input}, {data, picture});
    save(data, values, encoding);
    save(picture, values, encoding);
}

void run_convert(const Arguments& arguments) {
    const File input = arguments.file("IN");
    const File data = arguments.file("OUT");
    const File picture = arguments.file("--picture");
    if (!data && !picture)
        refuse("OUT or --picture is required; see 'parallax convert --help'");
    if (std::error_code error; !std::filesystem::is_directory(input.path, error))
        return convert(arguments, input, data, {picture});
    require_stem(data, ".npy");
    require_stem(picture, ".png");
    const auto files = data_files_below(input);
    std::set<std::filesystem::path> inputs;
    for (const auto& [name, file] : files)
        inputs.insert(std::filesystem::weakly_canonical(file));
    for (const auto& [name, file] : files)
        for (const File& output : {data, picture})
            if (const std::string path = replaced(output.path, stem_placeholder, name);
                output && inputs.contains(std::filesystem::weakly_canonical(path)))
                refuse(path, ": ", output.flag, " would overwrite an input");
    for (const auto& [name, file] : files)
        convert(arguments, {input.flag, file}, output_for(data, name), {output_for(picture, name)});
}

} // namespace

Command convert_command() {
    const FlagGroup options{
        "Options",
        {{"IN", "", "Flow or disparity: .flo, .npy, PFM or 16-bit PNG; or a folder of them", true},
         {"OUT", "", "The same in another of those formats, or .ppm for colours; for a folder with {stem}"},
         scale_flag(),
         {"--input-scale", "X", "As --scale, for IN alone"},
         picture_flag(),
         colour_motion_flag(),
         colours_flag(),
         colour_range_flag()}};
    return {"convert",
            "Turn flow or disparity into another format, or into a picture",
            {options},
            {"parallax convert flow.flo flow.npy", "parallax convert disparity.pfm disparity.png --scale 64",
             "parallax convert flows/ 'arrays/{stem}.npy'",
             "parallax convert disparity.pfm --picture colours.png --colours hue --colour-range 0:128"},
            run_convert};
}

} // namespace parallax::tools
