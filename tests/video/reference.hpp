// The stages of an in-between frame, plainly on the CPU. They take their constants from the shaders' text.
#pragma once

#include "support/plane.hpp"

#include <glm/glm.hpp>

namespace parallax::test::reference {

using Flow = Plane<glm::vec2>;
using Picture = Plane<glm::vec4>;
/// One for each frame.
template <class T>
using Both = std::array<Plane<T>, 2>;

/// Forward and backward.
using Flows = Both<glm::vec2>;

struct Motion {
    Flow backdrop;
    Plane<float> overlay;
    Both<glm::vec4> pixels, accelerations;
};

struct Blend {
    Picture colours;
    Plane<float> doubts;
};

Flow find_backdrop(const Flow& flow, Size grid);
Plane<float> find_overlay(const Both<glm::vec4>& frames, const Flow& flow, const Flow& backdrop);
/// The motions and the accelerations of one side. `outer` is the step on its other side.
Both<glm::vec4> prepare_pixels(const Both<glm::vec4>& frames, const Flows& inner, const Flows& outer,
                               const Motion& motion, int side);
/// With cells of two pixels.
Flow find_strays(const Both<glm::vec4>& frames, const Both<glm::vec4>& pixels, int side);
Picture adopt_strays(const Both<glm::vec4>& frames, const Both<glm::vec4>& pixels, const Flow& strays,
                     int side);

Both<glm::vec4> trace_paths(const Motion& motion, float time);
Blend blend_paths(const Both<glm::vec4>& frames, const Motion& motion, const Both<glm::vec4>& paths,
                  float time);
Picture finish_frame(const Both<glm::vec4>& frames, const Motion& motion, const Blend& blend, float time);

} // namespace parallax::test::reference
