#include "cli/files.hpp"
#include "cli/report.hpp"
#include "common/text.hpp"

#include <parallax/score.hpp>

namespace parallax::tools {
namespace {

std::string_view kind_of(const Image& values) {
    return values.channels() == 2 ? "flow" : "disparity";
}

Figures flow_figures(const Scores& scores) {
    return {{"epe", scores.mean_error, "px"}, {"fl", scores.outliers, "%"}};
}

Figures disparity_figures(const Scores& scores) {
    Figures figures;
    for (std::size_t i = 0; i < bad_thresholds.size(); ++i)
        figures.push_back({join("bad_", bad_thresholds[i]), scores.bad[i], "%"});
    figures.push_back({"d1", scores.outliers, "%"});
    figures.push_back({"mean_error", scores.mean_error, "px"});
    return figures;
}

void run_eval(const Arguments& arguments) {
    const File result_file = arguments.file("RESULT");
    const File truth_file = arguments.file("TRUTH");
    const File mask_file = arguments.file("--mask");
    const Output picture{arguments.file("--picture")};
    const std::optional<float> scale = chosen_scale(arguments);
    const std::optional<float> truth_scale = chosen_scale(arguments, "--truth-scale");
    check_files({result_file, truth_file, mask_file}, {picture});

    const auto [result, result_scaled] = io::read_data(result_file.path, scale);
    const auto [truth, truth_scaled] = io::read_data(truth_file.path, truth_scale ? truth_scale : scale);
    if (result.channels() != truth.channels())
        refuse(result_file.path, " holds ", kind_of(result), ", but ", truth_file.path, " holds ",
               kind_of(truth));
    if (!result_scaled && (!truth_scaled || truth_scale))
        arguments.forbid({"--scale"}, "disparity in a PNG or PGM");
    if (!truth_scaled)
        arguments.forbid({"--truth-scale"}, "disparity in a PNG or PGM");
    require_same_size(result_file.path, result.size(), truth_file.path, truth.size());
    const Image mask = mask_file ? io::read_confidence(mask_file.path) : Image();
    if (mask_file)
        require_same_size(mask_file.path, mask.size(), truth_file.path, truth.size());

    const Scores scores = score(result, truth, mask);
    if (scores.pixels == 0)
        refuse(truth_file.path, ": no pixel has ground truth",
               mask_file ? " where " + mask_file.path + " is white" : "");
    if (picture)
        io::write_picture(picture.path, error_picture(result, truth, mask));
    Figures figures = truth.channels() == 2 ? flow_figures(scores) : disparity_figures(scores);
    figures.push_back({"density", scores.density, "%"});
    figures.push_back({"pixels", scores.pixels});
    print(figures, arguments.has("--json"));
}

} // namespace

Command eval_command() {
    const FlagGroup options{"Options",
                            {{"RESULT", "", "Flow or disparity: .flo, .npy, PFM or 16-bit PNG", true},
                             {"TRUTH", "", "The ground truth, in any of those formats", true},
                             {"--mask", "FILE", "Score only the pixels that are white in this picture"},
                             {"--picture", "FILE", "The errors, from blue (small) to red: .png or .ppm"},
                             scale_flag(),
                             {"--truth-scale", "X", "The same for TRUTH alone"},
                             json_flag()}};
    return {"eval",
            "Score flow or disparity against ground truth",
            {options},
            {"parallax eval flow.flo truth.png --picture errors.png",
             "parallax eval disparity.pfm truth.pgm --truth-scale 8 --mask visible.png --json"},
            run_eval};
}

} // namespace parallax::tools
