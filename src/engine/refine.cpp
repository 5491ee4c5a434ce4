// Refining a disparity map from anywhere through the engine.
#include "engine/collection.hpp"
#include "stereo/workspace.hpp"

#include <cmath>

namespace parallax {
namespace engine {
namespace {

// With a smaller share known, scattered pixels do not join up, and would all be removed as speckles.
constexpr double least_connected_share = 0.6;
// How far planes may extrapolate beyond the map's own values, as a share of those.
constexpr float extrapolation = 0.25F;

struct RefineLane : Lane {
    using Lane::Lane;

    stereo::Workspace workspace;
};

struct RefineTask {
    TimingDetail timing = TimingDetail::off;
    std::shared_ptr<Frame> disparity, left, right_disparity;
};

/// Spans the map and 0, and `margin` of that span more at each end that is not 0.
DisparityRange span_of(std::span<const float> disparities, float margin) {
    float low = 0;
    float high = 0;
    for (const float value : disparities)
        if (is_known(value)) {
            low = std::min(low, value * (1 + margin));
            high = std::max(high, value * (1 + margin));
        }
    constexpr auto most = static_cast<float>(stereo::max_count);
    low = std::floor(std::max(low, -most));
    return {static_cast<int>(low), static_cast<int>(std::min(std::ceil(high - low) + 1, most))};
}

StereoOptions options_for(std::span<const float> disparities, const RefineOptions& chosen, Report& report) {
    StereoOptions options;
    options.refinement = chosen.stages;
    options.range = span_of(disparities, chosen.stages.planes ? extrapolation : 0);
    options.range.count = chosen.disparities.value_or(options.range.count);
    options.validate();

    const double known = static_cast<double>(std::ranges::count_if(disparities, is_known)) /
                         static_cast<double>(disparities.size());
    if (known == 0)
        refuse("the disparity map has no known pixel");
    if (known < least_connected_share && chosen.stages.speckle) {
        const bool kept = chosen.speckle_if_sparse || chosen.stages.speckle != SpeckleRemoval() ||
                          chosen.stages == Refinement{.speckle = SpeckleRemoval()};
        report.findings.push_back(
            {Finding::Code::sparse,
             kept,
             concat("the map is sparse, so speckle removal ", kept ? "may leave little of it" : "is skipped"),
             {{"share", known}}});
        if (!kept)
            options.refinement.speckle.reset();
    }
    return options;
}

void require_map(const Image& map, std::string_view name, Size size) {
    if (map.channels() != 1 || map.type() != SampleType::f32 || map.size() != size)
        refuse(name, " must have one channel of floats and the picture's size, ", size);
}

Job refine_map(std::shared_ptr<RefineLane> lane, RefineTask task, StereoOptions options,
               Order<StereoResult>& order) {
    // As a pair with itself, for the same value range that matching would take.
    const FramePair pair{task.left, task.left};
    co_yield fence_if(pair.request_ranges(order));

    StereoResult& result = order.result;
    result.range = options.range;
    const imaging::Input left = task.left->stretched(pair.ranges(*lane, result).first).input();
    const gl::TextureRef source = task.disparity->picture().texture;
    const gl::TextureRef right =
        task.right_disparity ? gl::TextureRef(task.right_disparity->picture().texture) : gl::TextureRef();
    const gpu::TextureLease refined = lane->texture(GL_R32F, left.size);
    result.timing = lane->time(
        task.timing, [&] { lane->workspace.refine(lane->context(), options, source, left, right, refined); });
    gpu::Dispatcher gpu = lane->start_run();
    order.fill(gpu, result.disparity, refined);
}

} // namespace
} // namespace engine

StereoResult Engine::refine(const Image& disparity, const FrameView& left, const RefineOptions& options,
                            const Image& right_disparity) const {
    using namespace engine;
    Core& core = *Core::of(*this);
    if (options.stages == Refinement())
        refuse("the options have no refinement to apply");
    if (options.stages.consistency.has_value() == right_disparity.empty())
        refuse("the consistency check and the right image's disparity need each other");
    require_map(disparity, "the disparity", left.size);
    if (!right_disparity.empty())
        require_map(right_disparity, "the right image's disparity", left.size);

    const auto lane = core.shared_lane<RefineLane>();
    const auto order_map = [&](Submission& submission, const Image& map) {
        const auto upload = [&](const FrameView& view) {
            return submission.upload(view, imaging::Chroma::wanted);
        };
        RefineTask task{options.timing, upload(view_of(map)), upload(left),
                        right_disparity.empty() ? nullptr : upload(view_of(right_disparity))};
        return submission.order<StereoResult>([&](Order<StereoResult>& order) {
            FramePair{task.left, task.left}.validate();
            const StereoOptions fitted = options_for(map.samples<float>(), options, order.result);
            order.outlets =
                submission.outlets(map.size(), {{order.result.disparity, "disparity", true, {}, {}}});
            return refine_map(lane, std::move(task), fitted, order);
        });
    };
    return std::move(run_batch<StereoResult>(core, lane, std::span(&disparity, 1), order_map).front());
}

} // namespace parallax
