#include "cli/folders.hpp"
#include "cli/report.hpp"
#include "common/text.hpp"

#include <parallax/score.hpp>

#include <tuple>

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

Figures evaluate(const Arguments& arguments, const File& result_file, const File& truth_file,
                 const File& mask_file, const Output& picture) {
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

    Scores scores = score(result, truth, mask);
    if (scores.pixels == 0)
        refuse(truth_file.path, ": no pixel has ground truth",
               mask_file ? " where " + mask_file.path + " is white" : "");
    for (const File& file : {result_file, truth_file, mask_file})
        warn_of_further_frames(file);
    if (scores.density == 0) {
        print_warning(result_file.path + " has no answer where there is ground truth, and so no mean error");
        // That of 0 / 0 may be printed with a sign.
        scores.mean_error = std::numeric_limits<double>::quiet_NaN();
    }
    if (picture)
        io::write_picture(picture.path, error_picture(result, truth, mask));
    Figures figures = truth.channels() == 2 ? flow_figures(scores) : disparity_figures(scores);
    figures.push_back({"density", scores.density, "%"});
    figures.push_back({"pixels", scores.pixels});
    return figures;
}

/// Each file counts alike, however many pixels it has. Those are summed. A file without a figure is
/// left out of its mean.
Figures mean_of(const std::vector<Figures>& all) {
    Figures mean = all.front();
    for (std::size_t i = 0; i < mean.size(); ++i) {
        double sum = 0;
        double files = 0;
        std::size_t pixels = 0;
        for (const Figures& figures : all)
            if (const double* const value = std::get_if<double>(&figures[i].value); !value) {
                pixels += std::get<std::size_t>(figures[i].value);
            } else if (!std::isnan(*value)) {
                sum += *value;
                ++files;
            }
        if (pixels > 0)
            mean[i].value = pixels;
        else if (files > 0)
            mean[i].value = sum / files;
    }
    return mean;
}

void evaluate_folders(const Arguments& arguments) {
    const File mask = arguments.file("--mask");
    const File picture = arguments.file("--picture");
    require_stem(picture, ".png");
    const auto results = data_files_below(arguments.file("RESULT"));
    const auto truths = data_files_below(arguments.file("TRUTH"));
    const bool has_masks = std::filesystem::is_directory(mask.path);
    const auto masks = has_masks ? data_files_below(mask) : std::map<std::string, std::string>();

    FileScores scores;
    for (const auto& [own, others] : {std::tie(results, truths), std::tie(truths, results)})
        for (const auto& [name, file] : own)
            if (!others.contains(name))
                scores.unpaired.push_back(file);
    if (scores.unpaired.size() == results.size() + truths.size())
        refuse("no file has a partner of the same name, such as ", results.begin()->second, " or ",
               truths.begin()->second);
    for (const auto& [name, file] : results) {
        if (!truths.contains(name))
            continue;
        if (has_masks && !masks.contains(name))
            refuse(mask.path, " has no mask for ", file);
        scores.names.push_back(name);
        scores.each.push_back(evaluate(arguments, {"RESULT", file}, {"TRUTH", truths.at(name)},
                                       has_masks ? File{mask.flag, masks.at(name)} : mask,
                                       {output_for(picture, name)}));
        if (scores.each.back().size() != scores.each.front().size())
            refuse(file, " and ", results.at(scores.names.front()), " are not both flow, or both disparity");
    }
    scores.mean = mean_of(scores.each);
    for (const std::string& file : scores.unpaired)
        print_warning(file + " has no partner, and is not scored");
    print(scores, arguments.has("--json"));
}

void run_eval(const Arguments& arguments) {
    const File result = arguments.file("RESULT");
    const File truth = arguments.file("TRUTH");
    std::error_code error;
    const bool takes_folders = std::filesystem::is_directory(result.path, error);
    if (takes_folders != std::filesystem::is_directory(truth.path, error))
        refuse((takes_folders ? result : truth).path, " is a folder, and ",
               (takes_folders ? truth : result).path, " is not");
    if (takes_folders)
        return evaluate_folders(arguments);
    print(evaluate(arguments, result, truth, arguments.file("--mask"), {arguments.file("--picture")}),
          arguments.has("--json"));
}

} // namespace

Command eval_command() {
    const FlagGroup options{
        "Options",
        {{"RESULT", "", "Flow or disparity: .flo, .npy, PFM or 16-bit PNG; or a folder of them", true},
         {"TRUTH", "", "The ground truth, in any of those formats; or a folder with the same names", true},
         {"--mask", "FILE", "Score only the pixels that are white in this picture, or in those of a folder"},
         {"--picture", "FILE", "The errors, from blue (small) to red: .png or .ppm"},
         scale_flag(),
         {"--truth-scale", "X", "As --scale, for TRUTH alone"},
         json_flag()}};
    return {"eval",
            "Score flow or disparity against ground truth",
            {options},
            {"parallax eval flow.flo truth.png --picture errors.png", "parallax eval results/ truth/",
             "parallax eval disparity.pfm truth.pgm --truth-scale 8 --mask visible.png --json"},
            run_eval};
}

} // namespace parallax::tools
