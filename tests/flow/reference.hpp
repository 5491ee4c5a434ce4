// Plain CPU versions of the flow stages: one patch or pixel at a time, with no teams, tiles or shortcuts.
#pragma once

#include "flow/patches.hpp"
#include "support/plane.hpp"

#include <glm/geometric.hpp>

namespace parallax::test::reference {

using Field = Plane<glm::vec4>;
using Flow = Plane<glm::vec2>;

/// One direction of one level.
struct Level {
    const flow::Level& settings;
    const flow::Tuning& tuning;
    const Plane<float>& source;
    const Plane<float>& target;
    const Field& coarser;

    float stride() const { return static_cast<float>(settings.stride); }
    glm::vec2 cell_centre(glm::ivec2 cell) const { return (glm::vec2(cell) + 0.5F) * stride(); }
    glm::vec2 coarser_flow(glm::vec2 position) const {
        return 2.0F * glm::vec2(coarser.bilinear(position / (2 * stride())));
    }
    bool in_frame(glm::vec2 p) const {
        const glm::vec2 size = flow::Level::to_vec2(source.size);
        return p.x >= 0 && p.y >= 0 && p.x <= size.x && p.y <= size.y;
    }
    float scaled(float at_level_0, float per_level) const {
        return at_level_0 * std::pow(per_level, static_cast<float>(settings.number));
    }
};

Field search_motion(const Level& level, const flow::MatchEffort& effort);
Field propagate(const Level& level, const flow::MatchEffort& effort, int jump, const Field& patches,
                const Field& opposite);
Field check(const Level& level, const Field& patches, const Field& opposite);
Field fill(const Level& level, const flow::FillEffort& effort, const Field& checked);

Flow densify(const Level& level, const Field& patches);
Flow refine(const Level& level, const FlowOptions& options, int iterations, const Field& patches,
            const Flow& base);
/// `wide` is the source at half the size.
Plane<float> confidence(const Level& level, const Plane<float>& wide, const Field& patches,
                        const Flow& forward, const Flow& backward);

} // namespace parallax::test::reference
