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
    const std::optional<float> scale = chosen_scale(arguments);
    const std::optional<float> truth_scale = chosen_scale(arguments, "--truth-scale");
    check_files(arguments, {"RESULT", "TRUTH", "--mask"}, {{"--picture", io::Content::picture}});

    const auto [result, result_scaled] = io::read_data(arguments.text("RESULT"), scale);
    const auto [truth, truth_scaled] =
        io::read_data(arguments.text("TRUTH"), truth_scale ? truth_scale : scale);
    if (result.channels() != truth.channels())
        refuse(arguments.text("RESULT"), " holds ", kind_of(result), ", but ", arguments.text("TRUTH"),
               " holds ", kind_of(truth));
    arguments.allow_only_if(result_scaled || (truth_scaled && !truth_scale), "--scale",
                            "disparity in a PNG or PGM");
    arguments.allow_only_if(truth_scaled, "--truth-scale", "disparity in a PNG or PGM");
    require_same_size(arguments, "RESULT", result.size(), "TRUTH", truth.size());
    Image mask;
    if (arguments.has("--mask")) {
        mask = io::read_confidence(arguments.text("--mask"));
        require_same_size(arguments, "--mask", mask.size(), "TRUTH", truth.size());
    }

    const Scores scores = score(result, truth, mask);
    if (scores.pixels == 0)
        refuse(arguments.text("TRUTH"), ": no pixel has ground truth",
               mask.empty() ? "" : " where " + arguments.text("--mask") + " is white");
    if (arguments.has("--picture"))
        io::write_picture(arguments.text("--picture"), error_picture(result, truth, mask));
    Figures figures = truth.channels() == 2 ? flow_figures(scores) : disparity_figures(scores);
    figures.push_back({"density", scores.density, "%"});
    figures.push_back({"pixels", scores.pixels});
    print(arguments, figures);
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
