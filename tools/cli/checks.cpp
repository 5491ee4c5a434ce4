#include "cli/checks.hpp"

#include "cli/check_scene.hpp"
#include "common/text.hpp"

#include <parallax/score.hpp>
#include <parallax/stream.hpp>

namespace parallax::tools {
namespace {

namespace scene = check_scene;

constexpr scene::Shot start{};
constexpr scene::Shot next{.time = 1};

double error_in_pixels(const Image& result, const Image& truth) {
    const Scores scores = score(result, truth);
    return scores.density < 100 ? unknown : scores.mean_error;
}

/// Over the pixels at which `scored` is known.
double error_in_levels(const Image& result, const Image& truth, const Image& scored) {
    double sum = 0;
    int count = 0;
    for (int y = 0; y < truth.height(); ++y)
        for (int x = 0; x < truth.width(); ++x)
            for (int channel = 0; channel < 3 && is_known(scored.at<float>(x, y)); ++channel, ++count)
                sum +=
                    std::abs(result.at<std::uint8_t>(x, y, channel) - truth.at<std::uint8_t>(x, y, channel));
    return sum / count;
}

FlowResult flow_of(const Engine& engine, Preset preset, const FlowOutputs& outputs = {}) {
    static const Image first = scene::noisy_picture(start);
    static const Image second = scene::noisy_picture(next);
    return engine.flow({view_of(first), view_of(second)}, FlowOptions(preset), outputs);
}

auto flow(Preset preset) {
    return [=](const Engine& engine) {
        return error_in_pixels(flow_of(engine, preset).flow.image(), scene::motion(start, next));
    };
}

double backward_flow(const Engine& engine) {
    const FlowResult result = flow_of(engine, Preset::balanced, {.backward = true});
    return error_in_pixels(result.backward.image(), scene::motion(next, start));
}

auto stereo(Settings settings) {
    // Enough for the presets to narrow their search.
    settings.try_emplace("disparities", "64");
    return [=](const Engine& engine) {
        static const Image left = scene::noisy_picture(start);
        static const Image right = scene::noisy_picture({.eye = 1});
        const StereoResult result =
            engine.stereo({view_of(left), view_of(right)}, make_options<StereoOptions>(settings));
        return error_in_pixels(result.disparity.image(), scene::disparity());
    };
}

double interpolation(const Engine& engine) {
    constexpr scene::Shot between{.time = 0.25F};
    const Image first = scene::picture(start);
    const Image second = scene::picture(next);
    const InterpolationResult result =
        engine.interpolate({view_of(first), view_of(second), between.time}, FlowOptions(Preset::fast));
    return error_in_levels(result.picture.image(), scene::picture(between), scene::motion(between, next));
}

double warping(const Engine& engine) {
    const Image second = scene::picture(next);
    const Image motion = scene::motion(start, next);
    const WarpResult result = engine.warp({view_of(second), view_of(motion)});
    return error_in_levels(result.picture.image(), scene::picture(start), motion);
}

double tracking(const Engine& engine) {
    constexpr scene::Shot last{.time = 2};
    const std::vector<Point> points = grid_points(scene::size, 10);
    TrackStream stream(engine, points, FlowOptions(Preset::fast));
    std::vector<TrackedPoint> ends;
    for (const scene::Shot shot : {start, next, last}) {
        stream.submit(view_of(scene::picture(shot)));
        ends = stream.collect().value().points;
    }

    const Image motion = scene::motion(start, last);
    double sum = 0;
    int count = 0;
    for (std::size_t i = 0; i < points.size(); ++i) {
        const auto [x, y] = points[i];
        const float u = motion.at<float>(static_cast<int>(x), static_cast<int>(y), 0);
        const float v = motion.at<float>(static_cast<int>(x), static_cast<int>(y), 1);
        if (is_known(u)) {
            sum += std::hypot(ends[i].x - x - u, ends[i].y - y - v);
            ++count;
        }
    }
    return sum / count;
}

double rectification(const Engine& engine) {
    const Camera camera{.pinhole = {240, 240, 131, 71}, .distortion = {-0.2, 0.05}};
    const StereoRig rig = make_stereo_rig(camera, camera, no_rotation, {-1, 0.05, 0}, scene::size);
    const Image raw = scene::wall();
    // The engine would not warp two pictures whose rows line up already.
    const Image other = scene::picture(next);
    const StereoResult result = engine.stereo({view_of(raw), view_of(other)}, StereoOptions(),
                                              {.disparity = false, .pictures = true}, StereoCameras{rig});
    const Image map = rectification_map(rig.left, rig.rectified_size);
    return error_in_levels(result.left.image(), scene::wall(map), map);
}

} // namespace

// A bound is 1.5 times the error on llvmpipe; other noise in the scene moves flow's errors by about a tenth.
// It is twice that error for the network, which some GPUs run in half floats, and for the few tracked points.
std::vector<Check> all_checks() {
    return {
        {"flow-fast", flow(Preset::fast), 0.17},
        {"flow-balanced", flow(Preset::balanced), 0.18},
        {"flow-best", flow(Preset::best), 0.11},
        {"flow-precise", flow(Preset::precise), 0.26},
        {"flow-backward", backward_flow, 0.18},
        {"stereo-fast", stereo({{"preset", "fast"}}), 0.16},
        {"stereo-balanced", stereo({{"preset", "balanced"}}), 0.14},
        {"stereo-best", stereo({{"preset", "best"}}), 0.09},
        {"stereo-range", stereo({{"disparities", "auto"}}), 0.14},
        {"stereo-sgm", stereo({{"method", "sgm"}, {"search", "full"}}), 0.14},
        {"stereo-bm", stereo({{"method", "bm"}}), 0.21},
        {"stereo-bp", stereo({{"method", "bp"}}), 0.25},
        {"stereo-box", stereo({{"method", "box"}}), 0.2},
        {"stereo-guided", stereo({{"method", "guided"}}), 0.2},
        {"stereo-bilateral", stereo({{"method", "bilateral"}}), 0.18},
        {"stereo-asw", stereo({{"method", "asw"}}), 0.18},
        {"interpolate", interpolation, 0.32, "levels"},
        {"warp", warping, 0.35, "levels"},
        {"track", tracking, 0.14},
        {"rectify", rectification, 0.35, "levels"},
    };
}

Verdict judge(const Check& check, const Engine& engine) {
    try {
        const double error = check.measure(engine);
        if (!std::isfinite(error))
            return {error, "answers are missing"};
        if (error > check.bound)
            return {error, "the error is too large"};
        if (const double again = check.measure(engine); again != error)
            return {error, join("a rerun's error differs by ", again - error)};
        return {error};
    } catch (const Error& error) {
        return {.fault = error.what()};
    }
}

} // namespace parallax::tools
