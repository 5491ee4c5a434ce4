#include "cli/files.hpp"
#include "common/text.hpp"

namespace parallax::tools {
namespace {

void run_convert(const Arguments& arguments) {
    if (!arguments.has("OUT") && !arguments.has("--picture"))
        refuse("OUT or --picture is required; see 'parallax convert --help'");
    const std::optional<float> scale = chosen_scale(arguments);
    const std::optional<float> input_scale = chosen_scale(arguments, "--input-scale");
    const Colouring colouring = chosen_colouring(arguments, {"OUT"});

    const auto [values, scaled] = io::read_data(arguments.text("IN"), input_scale ? input_scale : scale);
    const bool flow = values.channels() == 2;
    const bool writes_scaled = !flow && has_extension(arguments, "OUT", ".png");
    arguments.allow_only_if(writes_scaled || (scaled && !input_scale), "--scale",
                            "disparity in a PNG or PGM");
    arguments.allow_only_if(scaled, "--input-scale", "disparity in a PNG or PGM");
    arguments.allow_only_if(flow, "--colour-motion", "flow");
    arguments.allow_only_if(!flow, "--colours", "disparity");
    arguments.allow_only_if(!flow, "--colour-range", "disparity");
    check_files(
        arguments, {"IN"},
        {{"OUT", flow ? io::Content::flow : io::Content::disparity}, {"--picture", io::Content::picture}});

    save_data(arguments, "OUT", values, colouring, scale);
    save_picture(arguments, values, colouring);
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
