#include "cli/stereo_options.hpp"
#include "cli/tuning.hpp"
#include "common/stereo_parameters.hpp"
#include "viewer/estimator.hpp"

namespace parallax::tools {
namespace {

class StereoEstimator : public Estimator {
public:
    StereoEstimator(Device& device, const Arguments& arguments)
        : preset_(chosen_preset(arguments)),
          method_(arguments.value<StereoMethod>("--method", stereo_methods()).value_or(StereoMethod::sgm)),
          wanted_(chosen_stereo_options(arguments)), pending_range_(RangeChoice(arguments)),
          memory_limit_(arguments.has("--memory-limit") ? arguments.text("--memory-limit") : ""),
          pipeline_(device, wanted_) {}

    std::vector<ControlGroup> controls() override {
        const Control preset{"--preset", "A setting of sgm; resets the settings below", presets(),
                             static_cast<double>(preset_), [this](double value) {
                                 start_from(static_cast<Preset>(static_cast<int>(value)), StereoMethod::sgm);
                             }};
        const Control method{"--method", "Resets the settings below", stereo_methods(),
                             static_cast<double>(method_), [this](double value) {
                                 start_from(Preset::balanced,
                                            static_cast<StereoMethod>(static_cast<int>(value)));
                             }};
        const Control minimum{"--min-disparity", "The first disparity to try", first_disparities(),
                              static_cast<double>(wanted_.range.minimum),
                              [this](double value) { wanted_.range.minimum = static_cast<int>(value); }};
        const Control count{"--disparities", "How many to try; auto asks a coarse match",
                            integers(0, max_disparities, {{"auto", 0}}),
                            static_cast<double>(wanted_.range.count), [this](double value) {
                                if (value == 0)
                                    pending_range_.emplace(Arguments({}));
                                else
                                    wanted_.range.count = static_cast<int>(value);
                            }};
        return {{"Start from", {preset, method, minimum, count}},
                {"Matching", controls_for(matcher_parameters(), wanted_)},
                {"Refinement", controls_for(refinement_switches(), wanted_)},
                {"Refinement's settings", controls_for(refinement_parameters(), wanted_)}};
    }

    Words run(TextureView left, TextureView right, TextureView result, TextureView confidence) override {
        if (const std::optional<RangeChoice> choice = std::exchange(pending_range_, std::nullopt)) {
            choice->apply(pipeline_, left, right);
            wanted_.range = pipeline_.options().range;
        }
        Words flags = method_ == StereoMethod::sgm
                          ? Words{"--preset", presets().spell(static_cast<double>(preset_))}
                          : Words{"--method", stereo_methods().spell(static_cast<double>(method_))};
        flags.insert(flags.end(), {"--min-disparity", std::to_string(wanted_.range.minimum), "--disparities",
                                   std::to_string(wanted_.range.count)});
        if (!memory_limit_.empty())
            flags.insert(flags.end(), {"--memory-limit", memory_limit_});
        StereoOptions options = starting_point();
        replay(matcher_parameters(), wanted_, options, flags);
        replay_switches(options, flags);
        replay(refinement_parameters(), wanted_, options, flags);
        pipeline_.set_options(options);
        pipeline_.run(left, right, {result, confidence});
        return flags;
    }

private:
    StereoOptions starting_point() const {
        StereoOptions options =
            method_ == StereoMethod::sgm ? StereoOptions(preset_) : StereoOptions(method_);
        options.range = wanted_.range;
        options.memory_limit = wanted_.memory_limit;
        return options;
    }

    void start_from(Preset preset, StereoMethod method) {
        preset_ = preset;
        method_ = method;
        wanted_ = starting_point();
    }

    /// The switches share one flag.
    void replay_switches(StereoOptions& options, Words& flags) const {
        Words changes;
        replay(refinement_switches(), wanted_, options, changes);
        std::string list;
        for (const auto& stage : refinement_switches())
            if (stage.get(options) == 1)
                list += (list.empty() ? "" : ",") + stage.flag;
        if (!changes.empty())
            flags.insert(flags.end(), {"--refine", list.empty() ? "none" : list});
    }

    Preset preset_;
    StereoMethod method_;
    StereoOptions wanted_;
    /// To be settled by the next run, which has the images.
    std::optional<RangeChoice> pending_range_;
    std::string memory_limit_;
    StereoPipeline pipeline_;
};

} // namespace

std::unique_ptr<Estimator> make_stereo_estimator(Device& device, const Arguments& arguments) {
    return std::make_unique<StereoEstimator>(device, arguments);
}

} // namespace parallax::tools
