#include "cli/files.hpp"
#include "common/text.hpp"

namespace parallax::tools {
namespace {

void run_convert(const Arguments& arguments) {
    const File input = arguments.file("IN");
    Output data{arguments.file("OUT"), io::Content::disparity, nullptr};
    const Output picture{arguments.file("--picture")};
    if (!data && !picture)
        refuse("OUT or --picture is required; see 'parallax convert --help'");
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

} // namespace

Command convert_command() {
    const FlagGroup options{"Options",
                            {{"IN", "", "Flow or disparity: .flo, .npy, PFM or 16-bit PNG", true},
                             {"OUT", "", "The same in another of those formats, or .ppm for colours"},
                             scale_flag(),
                             {"--input-scale", "X", "The same for IN alone"},
                             picture_flag(),
                             colour_motion_flag(),
                             colours_flag(),
                             colour_range_flag()}};
    return {"convert",
            "Turn flow or disparity into another format, or into a picture",
            {options},
            {"parallax convert flow.flo flow.npy", "parallax convert disparity.pfm disparity.png --scale 64",
             "parallax convert disparity.pfm --picture colours.png --colours hue --colour-range 0:128"},
            run_convert};
}

} // namespace parallax::tools
