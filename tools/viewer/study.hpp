// What is being looked at and how: all of the viewer that knows nothing of windows or widgets.
#pragma once

#include "cli/cameras.hpp"
#include "viewer/result.hpp"

#include <parallax/draw.hpp>

#include <array>

namespace parallax::tools {

enum class Layer { first, second, result, confidence, warped, error, between };
inline constexpr std::array layer_names{"first",  "second", "result", "confidence",
                                        "warped", "error",  "between"};

struct ViewerJob {
    PairList pairs;
    /// Their type says whether it is flow or stereo.
    AnyOptions options;
    bool core_only = false;
    /// Each is empty for a new name at each save.
    std::string output, options_file;
    /// Only for stereo with a calibration, and the words of the command that gave it.
    std::optional<RigChoice> rig;
    std::vector<std::string> rig_words;
};

class Study {
public:
    /// Computes the first result, and throws if it cannot.
    explicit Study(ViewerJob job);

    bool is_flow() const { return std::holds_alternative<FlowOptions>(job_.options); }
    /// The last that succeeded.
    const Result& result() const { return *result_; }
    const Timing& timing() const { return timing_; }
    /// The window's, which only draws.
    Device& device() { return device_; }
    const Engine& engine() const { return engine_; }

    bool offers(Layer wanted) const;

    int pair_count() const { return static_cast<int>(job_.pairs.size()); }
    int pair_index() const { return wanted_pair_; }
    /// Clamps the index.
    void go_to_pair(int index);

    const std::vector<Control>& controls() const { return controls_; }
    /// The controls follow at the next `update`.
    void change(const Control& control, double value);
    /// Moves the control with this key, if there is one, to its next choice.
    void cycle(const std::string& key);

    /// Does what the changes call for. Returns whether it should be called again without waiting for input.
    bool update();
    void draw(const Canvas& canvas);

    /// For a POSIX shell.
    std::string command_line() const;
    void save();
    void save_options();

    Layer layer = Layer::result;
    /// Of the layer `between`, from 0 at the first frame to 1 at the second.
    float between_time = 0.5F;
    bool arrows = false;
    bool playing = false;
    /// Keeps running, so that the timing tree moves.
    bool live_timing = false;
    ColourRange colours;
    std::string output;
    /// Why `result()` is not that of the settings; empty if it is.
    std::string fault;
    /// How the last save went.
    std::string notice;

private:
    /// An automatic range becomes the one that was found.
    Results estimate(const Pair& pair, TimingDetail detail);
    std::shared_ptr<const Pair> load_pair();
    void compute();
    void interpolate();
    void check_output(const Output& file) const;
    std::string unused_output() const;

    ViewerJob job_;
    /// For the last pair that was matched.
    std::optional<StereoCameras> cameras_;
    Engine engine_;
    Device device_;
    Painter painter_{device_};
    std::vector<Control> controls_;
    std::unique_ptr<Result> result_;
    Timing timing_;
    /// The in-between frame, and the time that it is of. A new result has none.
    Texture between_;
    std::optional<float> rendered_time_;
    /// The output as long as the user has named none.
    std::string suggested_output_;
    int wanted_pair_ = 0;
    int loaded_pair_ = 0;
    bool result_is_stale_ = false;
    bool timing_is_stale_ = false;
};

} // namespace parallax::tools
