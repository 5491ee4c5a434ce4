#include "cli/job.hpp"
#include "cli/tuning.hpp"
#include "common/text.hpp"

#include <algorithm>

namespace parallax::tools {
namespace {

const OptionInfo& row_of(const std::string& key) {
    return *std::ranges::find(option_schema<StereoOptions>(), key, &OptionInfo::key);
}

struct RefineJob : Job {
    explicit RefineJob(const Arguments& arguments)
        : Job(arguments, {arguments.file("IMAGE")},
              {{arguments.file("--output"), io::Content::disparity}, {arguments.file("--picture")}}),
          disparity(arguments.file("DISPARITY")), right_disparity(arguments.file("--right-disparity")) {
        other_inputs = {disparity, right_disparity};
        StereoOptions usual;
        usual.refinement = options.stages;
        if (right_disparity)
            usual.refinement.consistency.emplace();
        Settings settings = given_settings<StereoOptions>(arguments);
        settings.erase("disparities");
        options.stages = make_options(settings, usual).refinement;
        options.speckle_if_sparse = arguments.has("--refine");
        options.disparities =
            arguments.value<int>("--disparities", Domain::integers(1, row_of("disparities").domain.high));

        if (options.stages == Refinement())
            refuse("--refine none leaves nothing to do; 'parallax convert' changes a map's format");
        if (options.stages.consistency && !right_disparity)
            refuse("--refine consistency needs the right image's disparity; give it with --right-disparity");
        if (!options.stages.consistency)
            arguments.forbid({"--right-disparity"}, "consistency in --refine");
        if (!options.stages.bilateral)
            arguments.forbid({"--disparities"}, "bilateral in --refine");
    }

    File disparity, right_disparity;
    RefineOptions options;
};

void refine(const RefineJob& job) {
    Picture picture;
    Image disparity;
    Image right;
    const Engine engine = job.start([&] {
        picture = read_pictures(job.sources)[0];
        bool scaled = job.outputs[0].has_extension(".png");
        const auto read_map = [&](const File& file) {
            io::Data map = io::read_data(file.path, job.encoding.scale);
            if (map.values.channels() != 1)
                refuse(file.path, " holds flow, not disparity");
            require_same_size(file.path, map.values.size(), picture.name, picture.view.size);
            scaled |= map.scaled;
            return std::move(map.values);
        };
        disparity = read_map(job.disparity);
        if (std::ranges::none_of(disparity.samples<float>(), is_known))
            refuse(job.disparity.path, " has no known pixel");
        if (job.right_disparity)
            right = read_map(job.right_disparity);
        if (job.encoding.scale && !scaled)
            forbid("--scale", "disparity in a PNG or PGM");
    });
    job.run([&](TimingDetail timing) {
        RefineOptions options = job.options;
        options.timing = timing;
        return engine.refine(disparity, picture.view, options, right);
    });
}

} // namespace

Command refine_command() {
    const FlagGroup files{
        "Files",
        {{"DISPARITY", "", "A map from any matcher: PFM, .npy or 16-bit PNG", true},
         {"IMAGE", "", "The left image, of the same size", true},
         {"--output", "FILE", "The refined map: .pfm, .npy, 16-bit .png, .ppm for colours, or - to pipe .npy",
          true, "-o"},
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
        flag_for(row_of("refine"),
                 "speckle (unless the map is sparse), fill, median; with --right-disparity, consistency too");
    refinement.flags.push_back(
        {"--disparities", "N",
         "The number that --filter-edge and --filter-limit are shares of [the map's span]"});
    return {"refine",
            "Clean up, fill and sharpen a disparity map from anywhere",
            {files, refinement, timing_flags(), device_flags()},
            {"parallax refine sparse.pfm left.png -o dense.pfm",
             "parallax refine disparity.png left.png -o sharp.png --refine bilateral --filter-iterations 3"},
            [](const Arguments& arguments) { refine(RefineJob(arguments)); }};
}

} // namespace parallax::tools
