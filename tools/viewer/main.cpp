#include "cli/report.hpp"
#include "cli/tuning.hpp"
#include "viewer/viewer.hpp"

namespace parallax::tools {
namespace {

FlagGroup viewer_flags() {
    return {"Viewer",
            {{"--truth", "PATH", "Ground truth: a file, or a folder with one for each pair"},
             {"--output", "FILE", "Where to save [a new file in this folder]", false, "-o"},
             {"--core-only", "", "Use OpenGL 4.5 without extensions"}}};
}

FlagGroup rig_flags() {
    FlagGroup group = calibration_flags();
    std::ranges::copy(ideal_rig_flags(), std::back_inserter(group.flags));
    return group;
}

/// Without --focal and --baseline, which make no difference to the disparity.
std::vector<std::string> calibration_words(const Arguments& arguments) {
    std::vector<std::string> words;
    for (const Flag& flag : calibration_flags().flags) {
        if (arguments.has(flag.name))
            words.push_back(flag.name);
        if (!flag.value.empty())
            for (const File& given : arguments.files(flag.name))
                words.push_back(given.path);
    }
    return words;
}

template <class Options>
void view(const Arguments& arguments, PairList&& pairs, const std::optional<RigChoice>& rig = {}) {
    Viewer({.pairs = std::move(pairs),
            .options = chosen_options<Options>(arguments),
            .core_only = arguments.has("--core-only"),
            .output = arguments.text("--output"),
            .options_file = arguments.text("--save-options"),
            .rig = rig,
            .rig_words = calibration_words(arguments)})
        .run();
}

Command view_flow_command() {
    const FlagGroup files{
        "Files",
        {{"A", "", "The first frame, a folder of frames, or a video", true}, {"B", "", "The second frame"}}};
    return {"flow",
            "Explore optical flow",
            FlagGroups{files, viewer_flags()} + option_flags<FlowOptions>(),
            {"parallax-view flow a.png b.png --truth flow.flo", "parallax-view flow clip.mp4 --preset fast"},
            [](const Arguments& arguments) {
                view<FlowOptions>(arguments, PairList::for_flow(arguments.text("A"), arguments.text("B"),
                                                                arguments.text("--truth")));
            }};
}

Command view_stereo_command() {
    const FlagGroup files{
        "Files",
        {{"L", "", "The left image, a folder of them, or a video", true},
         {"R", "", "The right image, folder or video", true},
         {"--truth-scale", "X", "Steps per pixel of disparity in the truth [256; none at 8 bits]"}}};
    return {"stereo",
            "Explore stereo disparity",
            FlagGroups{files, rig_flags(), viewer_flags()} + option_flags<StereoOptions>(),
            {"parallax-view stereo left.png right.png --truth disparity.pfm",
             "parallax-view stereo left/ right/ --method bm"},
            [](const Arguments& arguments) {
                if (!arguments.has("--truth"))
                    arguments.forbid({"--truth-scale"}, "--truth");
                const RigChoice rig(arguments);
                view<StereoOptions>(arguments,
                                    PairList::for_stereo(arguments.text("L"), arguments.text("R"),
                                                         arguments.text("--truth"),
                                                         chosen_scale(arguments, "--truth-scale")),
                                    rig.is_calibrated() ? std::optional(rig) : std::nullopt);
            }};
}

} // namespace
} // namespace parallax::tools

int main(int argc, char** argv) {
    using namespace parallax::tools;
    try {
        parse_and_run({view_flow_command(), view_stereo_command()}, argc, argv,
                      {"parallax-view", "Choose parameters for parallax by looking at what they do."});
        return 0;
    } catch (const std::exception& error) {
        print_note(error.what());
        return 1;
    }
}
