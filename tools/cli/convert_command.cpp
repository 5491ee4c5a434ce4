#include "cli/folders.hpp"
#include "cli/job.hpp"
#include "cli/report.hpp"
#include "common/text.hpp"

#include <set>

namespace parallax::tools {
namespace {

io::Data read_input(const Arguments& arguments, const File& input) {
    return io::read_data(
        input.path, chosen_scale(arguments, arguments.has("--input-scale") ? "--input-scale" : "--scale"));
}

void convert(const Arguments& arguments, const File& input, const io::Data& read, const File& output,
             const Output& picture) {
    Output data{output, io::Content::disparity, nullptr};
    const Encoding encoding(arguments, {data, picture});
    const auto& [values, scaled] = read;
    const bool is_flow = values.channels() == 2;
    if ((is_flow || !data.has_extension(".png")) && (!scaled || arguments.has("--input-scale")))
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
    warn_of_further_frames(input);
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
        return convert(arguments, input, read_input(arguments, input), data, {picture});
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
    std::size_t failures = 0;
    for (const auto& [name, file] : files) {
        const File one{input.flag, file};
        std::optional<io::Data> read;
        try {
            read = read_input(arguments, one);
        } catch (const Error& error) {
            if (error.kind() != Error::Kind::file)
                throw;
            print_note(error.what());
            ++failures;
        }
        if (read)
            convert(arguments, one, *read, output_for(data, name), {output_for(picture, name)});
    }
    if (failures > 0)
        refuse(failures, " of ", files.size(), " files could not be read; the others are converted");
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
