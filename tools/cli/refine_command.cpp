#include "cli/files.hpp"
#include "cli/report.hpp"
#include "cli/session.hpp"
#include "cli/stereo_options.hpp"
#include "cli/tuning.hpp"
#include "common/text.hpp"

#include <algorithm>
#include <cmath>

namespace parallax::tools {
namespace {

// Below this, scattered known pixels do not join up, and would all be removed as speckles.
constexpr double least_connected_density = 0.6;

/// Spans the map and 0, and a share of that span more at each end that is not 0.
DisparityRange span_of(const Image& disparity, float margin) {
    float low = 0;
    float high = 0;
    for (const float value : disparity.samples<float>())
        if (is_known(value)) {
            low = std::min(low, value * (1 + margin));
            high = std::max(high, value * (1 + margin));
        }
    low = std::floor(std::max(low, -float{max_disparities}));
    return {static_cast<int>(low),
            static_cast<int>(std::min(std::ceil(high - low) + 1, float{max_disparities}))};
}

double density_of(const Image& disparity) {
    return static_cast<double>(std::ranges::count_if(disparity.samples<float>(), is_known)) /
           static_cast<double>(disparity.size().area());
}

StereoOptions chosen_refinement(const Arguments& arguments) {
    StereoOptions options;
    options.refinement = {.speckle = SpeckleRemoval(), .fill = OcclusionFill(), .median = WeightedMedian()};
    if (arguments.has("--right-disparity"))
        options.refinement.consistency.emplace();
    Settings settings = given_settings<StereoOptions>(arguments);
    settings.erase("disparities");
    options = make_options(settings, options);
    const Refinement& refinement = options.refinement;
    if (refinement == Refinement())
        refuse("--refine none leaves nothing to do; 'parallax convert' changes a map's format");
    if (refinement.consistency && !arguments.has("--right-disparity"))
        refuse("--refine consistency needs the right image's disparity; give it with --right-disparity");
    arguments.allow_only_if(refinement.consistency.has_value(), "--right-disparity",
                            "consistency in --refine");
    arguments.allow_only_if(refinement.bilateral.has_value(), "--disparities", "bilateral in --refine");
    return options;
}

void run_refine(const Arguments& arguments) {
    StereoOptions options = chosen_refinement(arguments);
    const std::optional<int> count =
        arguments.value<int>("--disparities", Domain::integers(1, max_disparities));
    const Colouring colouring = chosen_colouring(arguments, {"--output"});
    const std::optional<float> scale = chosen_scale(arguments);
    check_files(arguments, {"DISPARITY", "IMAGE", "--right-disparity"},
                {{"--output", io::Content::disparity},
                 {"--picture", io::Content::picture},
                 {"--timing-json", io::Content::text}});

    Image disparity;
    Image right;
    Image picture;
    Session session(arguments, [&] {
        bool scaled = has_extension(arguments, "--output", ".png");
        const auto read_map = [&](const std::string& option) {
            io::Data map = io::read_data(arguments.text(option), scale);
            if (map.values.channels() != 1)
                refuse(arguments.text(option), " holds flow, not disparity");
            require_same_size(arguments, option, map.values.size(), "IMAGE", picture.size());
            scaled |= map.scaled;
            return std::move(map.values);
        };
        picture = io::read_picture(arguments.text("IMAGE"));
        // As a pair with itself, for the same scaling of deep pictures that matching gets.
        Image twin = picture;
        io::match_levels(picture, twin);
        disparity = read_map("DISPARITY");
        if (density_of(disparity) == 0)
            refuse(arguments.text("DISPARITY"), " has no known pixel");
        if (arguments.has("--right-disparity"))
            right = read_map("--right-disparity");
        arguments.allow_only_if(scaled, "--scale", "disparity in a PNG or PGM");
    });

    const double density = density_of(disparity);
    if (density < least_connected_density && options.refinement.speckle) {
        if (arguments.has("--refine") || options.refinement.speckle != SpeckleRemoval())
            print_warning("the map is sparse, so speckle removal may leave little of it; see --speckle-area");
        else
            options.refinement.speckle.reset();
    }
    // Planes may extrapolate beyond the map's own values.
    options.range = span_of(disparity, options.refinement.planes ? 0.25F : 0);
    options.range.count = count.value_or(options.range.count);
    StereoPipeline pipeline(session.device(), options);
    Image result;
    session.run_timed(
        [&] { result = pipeline.refine(disparity, picture, right.empty() ? nullptr : &right); });
    save_data(arguments, "--output", result, colouring, scale);
    save_picture(arguments, result, colouring);
}

} // namespace

Command refine_command() {
    const FlagGroup files{
        "Files",
        {{"DISPARITY", "", "A map from any matcher: PFM, .npy or 16-bit PNG", true},
         {"IMAGE", "", "The left image, of the same size", true},
         {"--output", "FILE", "The refined map: .pfm, .npy, 16-bit .png, or .ppm for colours", true, "-o"},
         {"--right-disparity", "FILE", "The right image's map, of the same sign, for the consistency check"},
         scale_flag(),
         picture_flag(),
         colours_flag(),
         colour_range_flag()}};
    const StereoOptions all{make_options<StereoOptions>({{"refine", "none"}})};
    FlagGroup refinement =
        option_flags(make_options({{"refine", "consistency,speckle,fill,planes,median,bilateral"}}, all))
            .back();
    refinement.flags.front() =
        flag_for(*std::ranges::find(option_schema<StereoOptions>(), "refine", &OptionInfo::key),
                 "speckle (unless the map is sparse), fill, median; with --right-disparity, consistency too");
    refinement.flags.push_back({"--disparities", "N", "The count that those shares are of [the map's span]"});
    return {"refine",
            "Clean up, fill and sharpen a disparity map from anywhere",
            {files, refinement, timing_flags(), device_flags()},
            {"parallax refine sparse.pfm left.png -o dense.pfm",
             "parallax refine disparity.png left.png -o sharp.png --refine bilateral --filter-iterations 3"},
            run_refine};
}

} // namespace parallax::tools
