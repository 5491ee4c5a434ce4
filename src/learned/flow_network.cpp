// tools/training/network.py has the same routine, step for step.
#include "learned/flow_network.hpp"

#include "learned/trunk.hpp"

namespace parallax::learned {
namespace {

constexpr std::array<Level, 4> levels{{{{4, 4}, 2}, {{12, 12}, 2}, {{12, 12}, 2}, {{8, 8}, 1}}};

void refine_one_way(gpu::Dispatcher& gpu, Trunk& trunk, const FlowTask& task, const Verdict& verdict) {
    Tensor evidence = inspect(gpu, task.pictures, task.forward, task.backward, task.forward, 2);
    const Draft draft = trunk.draft(task.pictures.source, task.forward, evidence);

    // The classical flow is the more precise where it is right, so each pixel chooses once more.
    const auto timed = gpu.scope({"finish"});
    Tensor state = trunk.apply("finish.recall", {{evidence}});
    // The draft's evidence can now have its memory.
    evidence = {};
    evidence = inspect(gpu, task.pictures, draft.flow, task.backward, task.forward, 0);
    state = trunk.add("finish.look", {evidence}, Activation::none, std::move(state));
    conclude(gpu, {task.forward, draft.flow, task.backward},
             trunk.decide("finish", 1, task.pictures.source, draft, std::move(state)), verdict);
}

} // namespace

void refine(gpu::Dispatcher& gpu, const Weights& weights, const FlowTask& task, const Verdict& forward,
            const Verdict& backward) {
    const auto timed = gpu.scope({"learned refinement"});
    Trunk trunk(gpu, weights, levels, task.pictures.frames);
    refine_one_way(gpu, trunk, task, forward);
    if (backward.flow) {
        const auto timed_backward = gpu.scope({"backward"});
        refine_one_way(gpu, trunk,
                       {{task.pictures.frames, task.pictures.source ^ 1}, task.backward, task.forward},
                       backward);
    }
}

} // namespace parallax::learned
