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

Command view_flow_command() {
    const FlagGroup files{
        "Files", {{"A", "", "The first frame, or a folder of frames", true}, {"B", "", "The second frame"}}};
    return {"flow",
            "Explore optical flow",
            FlagGroups{files, viewer_flags()} + option_flags<FlowOptions>(),
            {"parallax-view flow a.png b.png --truth flow.flo", "parallax-view flow frames/ --preset fast"},
            [](const Arguments& arguments) {
                Viewer(Study::Kind::flow, flow_pairs(arguments), arguments).run();
            }};
}

Command view_stereo_command() {
    const FlagGroup files{
        "Files",
        {{"L", "", "The left image of a rectified pair, or a folder of them", true},
         {"R", "", "The right image, or a folder of as many", true},
         {"--truth-scale", "X", "Steps per pixel of disparity in the truth [256; none at 8 bits]"}}};
    return {"stereo",
            "Explore stereo disparity",
            FlagGroups{files, viewer_flags()} + option_flags<StereoOptions>(),
            {"parallax-view stereo left.png right.png --truth disparity.pfm",
             "parallax-view stereo left/ right/ --method bm"},
            [](const Arguments& arguments) {
                arguments.allow_only_if(arguments.has("--truth"), "--truth-scale", "--truth");
                Viewer(Study::Kind::stereo, stereo_pairs(arguments), arguments).run();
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
        print_error(error.what());
        return 1;
    }
}
