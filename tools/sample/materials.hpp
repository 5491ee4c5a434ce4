// Procedural textures, fixed to their objects. Colours are linear.
#pragma once

#include "sample/scene.hpp"

namespace parallax::sample {

struct Surface {
    vec3 albedo;
    /// In metres. It tilts the shading normal and leaves the geometry alone.
    float relief = 0;
    float gloss = 0;
};

/// `point` and `normal` are in the object's own coordinates; `offset` shifts the noise.
Surface surface_at(const Object& object, vec3 point, vec3 normal, vec3 offset);

vec3 sky_colour(vec3 direction, vec3 offset);

} // namespace parallax::sample
