#include "cli/flow_options.hpp"
#include "viewer/estimator.hpp"

namespace parallax::tools {
namespace {

class FlowEstimator : public Estimator {
public:
    FlowEstimator(Device& device, const Arguments& arguments)
        : preset_(chosen_preset(arguments)), wanted_(chosen_flow_options(arguments)), pipeline_(device) {}

    std::vector<ControlGroup> controls() override {
        const Control preset{"--preset", "Resets the settings below", presets(), static_cast<double>(preset_),
                             [this](double value) {
                                 preset_ = static_cast<Preset>(static_cast<int>(value));
                                 wanted_ = FlowOptions(preset_);
                             }};
        return {{"Start from", {preset}}, {"Flow", controls_for(flow_parameters(), wanted_)}};
    }

    Words run(TextureView first, TextureView second, TextureView result, TextureView confidence) override {
        Words flags{"--preset", presets().spell(static_cast<double>(preset_))};
        FlowOptions options(preset_);
        replay(flow_parameters(), wanted_, options, flags);
        pipeline_.set_options(options);
        pipeline_.run(first, second, {.flow = result, .confidence = confidence});
        return flags;
    }

private:
    Preset preset_;
    FlowOptions wanted_;
    FlowPipeline pipeline_;
};

} // namespace

std::unique_ptr<Estimator> make_flow_estimator(Device& device, const Arguments& arguments) {
    return std::make_unique<FlowEstimator>(device, arguments);
}

} // namespace parallax::tools
