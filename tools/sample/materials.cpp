#include "sample/materials.hpp"

#include "sample/noise.hpp"

#include <algorithm>
#include <array>
#include <numbers>

namespace parallax::sample {
namespace {

using glm::mix;
using glm::smoothstep;

constexpr float pi = std::numbers::pi_v<float>;
constexpr std::array<vec3, 6> paints{{{0.75f, 0.04f, 0.03f},
                                      {0.85f, 0.8f, 0.7f},
                                      {0.02f, 0.16f, 0.62f},
                                      {0.9f, 0.58f, 0.02f},
                                      {0.02f, 0.4f, 0.18f},
                                      {0.9f, 0.2f, 0.02f}}};

struct Spot {
    vec3 point;
    vec3 normal;
    vec3 size;
    /// The point in the noise.
    vec3 seeded;

    /// The two components of `vector` that lie along the nearest face of a box.
    vec2 on_face(vec3 vector) const {
        const vec3 facing = abs(normal);
        return facing.y > 0.7f ? vec2(vector.x, vector.z)
                               : vec2(facing.x > facing.z ? vector.z : vector.x, vector.y);
    }
    float longitude() const { return std::atan2(point.z, point.x) / (2 * pi) + 0.5f; }
};

struct Tile {
    glm::ivec2 index;
    /// To the nearest joint, in metres.
    float margin;
    float random;
};

/// Every other row is shifted by `bond` tiles.
Tile tile_at(vec2 position, vec2 size, float bond, const Spot& spot) {
    vec2 grid = position / size;
    grid.x += bond * glm::mod(std::floor(grid.y), 2.0f);
    const glm::ivec2 index(floor(grid));
    const vec2 margins = (0.5f - abs(fract(grid) - 0.5f)) * size;
    return {index, std::min(margins.x, margins.y), hash({index, std::lround(spot.seeded.x - spot.point.x)})};
}

Surface jointed(const Surface& face, const Tile& tile, float joint, vec3 filler) {
    const float raised = smoothstep(0.4f * joint, 1.5f * joint, tile.margin);
    return {mix(filler, face.albedo, raised), face.relief + 0.5f * joint * raised, face.gloss * raised};
}

Surface foliage(const Spot& spot) {
    const float leaves = fractal(9.0f * spot.seeded, 3);
    const float clumps = fractal(0.5f * spot.seeded, 4);
    const vec3 green =
        mix(vec3(0.03f, 0.11f, 0.025f), vec3(0.24f, 0.3f, 0.04f), smoothstep(0.3f, 0.75f, clumps));
    return {green * (0.25f + 1.5f * smoothstep(0.3f, 0.7f, leaves)), 0.09f * leaves + 0.5f * clumps};
}

Surface ground(const Spot& spot) {
    if (spot.point.z < -10.5f || spot.point.x < -7) {
        const float grass = fractal(0.8f * spot.seeded, 5);
        return {mix(vec3(0.06f, 0.16f, 0.02f), vec3(0.4f, 0.42f, 0.08f), grass)};
    }
    const vec2 diagonal = 0.707f * vec2(spot.point.x + spot.point.z, spot.point.x - spot.point.z);
    const Tile tile = tile_at(diagonal, vec2(0.55f), 0, spot);
    const float mottle = fractal(7.0f * spot.seeded + 40 * tile.random, 5);
    const vec3 clay = (tile.index.x + tile.index.y) % 2 == 0
                          ? mix(vec3(0.42f, 0.15f, 0.07f), vec3(0.56f, 0.28f, 0.13f), tile.random)
                          : mix(vec3(0.5f, 0.42f, 0.3f), vec3(0.68f, 0.6f, 0.47f), tile.random);
    const float wear = 0.6f + 0.8f * fractal(0.7f * spot.seeded, 2);
    return jointed({clay * wear * (0.35f + 1.3f * mottle), 0.008f * mottle, 0.15f}, tile, 0.012f,
                   {0.1f, 0.085f, 0.06f});
}

Surface brick(const Spot& spot) {
    const Tile tile = tile_at(spot.on_face(spot.point), {0.36f, 0.14f}, 0.5f, spot);
    const float mottle = fractal(11.0f * spot.seeded, 3);
    const vec3 clay = mix(vec3(0.3f, 0.08f, 0.045f), vec3(0.62f, 0.28f, 0.13f), tile.random);
    const Surface wall =
        jointed({clay * (0.4f + 1.2f * mottle), 0.012f * mottle}, tile, 0.012f, {0.5f, 0.44f, 0.35f});
    return fractal(0.7f * spot.seeded, 5) > 0.63f ? foliage(spot) : wall;
}

Surface stone(const Spot& spot) {
    const Tile tile = tile_at(spot.on_face(spot.point), {0.9f, 0.4f}, 0.5f, spot);
    const float mottle = fractal(5.0f * spot.seeded, 5);
    const vec3 colour = mix(vec3(0.5f, 0.41f, 0.28f), vec3(0.68f, 0.6f, 0.46f), tile.random);
    return jointed({colour * (0.35f + 1.3f * mottle), 0.025f * mottle}, tile, 0.01f, {0.2f, 0.16f, 0.11f});
}

Surface marble(const Spot& spot) {
    const float swirl = fractal(3.0f * spot.seeded, 5);
    const float vein = std::abs(std::sin(5 * (spot.point.x + spot.point.y) + 20 * swirl));
    return {mix(vec3(0.16f, 0.22f, 0.23f), vec3(0.78f, 0.76f, 0.7f), std::sqrt(vein)), 0, 0.5f};
}

/// The grain runs along x.
Surface plank(vec2 position, float width, const Spot& spot, vec3 tint) {
    const Tile tile = tile_at(position + vec2(50, 0), {100, width}, 0, spot);
    const vec3 along(2 * position.x, 24 * position.y, 90 * tile.random);
    const float grain = fractal(along, 4) + 0.12f * std::sin(30 * noise(0.6f * along));
    return jointed({tint * (0.7f + 0.6f * tile.random) * (0.3f + 1.4f * grain), 0.002f * grain, 0.1f}, tile,
                   0.006f, 0.1f * tint);
}

Surface crate(const Spot& spot) {
    constexpr vec3 pine{0.56f, 0.33f, 0.13f};
    const vec2 at = spot.on_face(spot.point);
    const float half = spot.size.x;
    const float batten = 0.26f * half;
    const vec2 inset = half - abs(at);
    const vec2 diagonal = 0.707f * vec2(at.x + at.y, at.x - at.y);
    if (inset.y < batten)
        return plank({at.x, inset.y}, batten, spot, pine);
    if (inset.x < batten)
        return plank({at.y, inset.x}, batten, spot, pine);
    const float gap = std::abs(diagonal.y) - 0.5f * batten;
    if (gap < 0)
        return plank(diagonal + 0.5f * batten, batten, spot, pine);
    const float recess = smoothstep(-0.02f, 0.05f, std::min({gap, inset.x - batten, inset.y - batten}));
    return plank(at, 0.37f * half, spot, 0.7f * recess * pine);
}

Surface barrel(const Spot& spot) {
    constexpr vec3 oak{0.33f, 0.15f, 0.06f};
    const bool lid = std::abs(spot.normal.y) > 0.5f;
    const float height = std::abs(spot.point.y) / spot.size.y;
    const bool hoop = lid ? length(vec2(spot.point.x, spot.point.z)) > 0.9f * spot.size.x
                          : height > 0.86f || std::abs(height - 0.36f) < 0.07f;
    if (hoop)
        return {mix(vec3(0.04f, 0.05f, 0.06f), vec3(0.2f, 0.14f, 0.1f), fractal(20.0f * spot.seeded, 3)),
                0.008f, 0.6f};
    const float stave = 2 * pi * spot.size.x / 20;
    return plank(lid ? spot.on_face(spot.point) : vec2(spot.point.y, 20 * stave * spot.longitude()), stave,
                 spot, oak);
}

Surface globe(const Spot& spot) {
    const float height = fractal(4.0f * spot.seeded, 6) - 0.52f;
    if (height < 0)
        return {mix(vec3(0.04f, 0.4f, 0.5f), vec3(0.01f, 0.05f, 0.26f), smoothstep(-0.02f, 0.14f, -height)),
                0, 1};
    return {mix(vec3(0.1f, 0.33f, 0.05f), vec3(0.75f, 0.55f, 0.25f), smoothstep(0.0f, 0.16f, height)),
            0.08f * height, 0.3f};
}

Surface painted(vec3 paint, const Spot& spot) {
    const float scuffs = fractal(spot.seeded * (7 / spot.size.x), 4);
    return {mix(paint * (0.5f + scuffs), vec3(0.6f, 0.55f, 0.45f), 0.6f * smoothstep(0.6f, 0.75f, scuffs)), 0,
            0.8f};
}

Surface stripes(const Spot& spot) {
    const bool cap = std::abs(spot.point.y) > 0.96f * spot.size.y;
    const auto gore = static_cast<std::size_t>(12 * spot.longitude());
    return painted(paints[cap ? 1 : gore % paints.size()], spot);
}

Surface puzzle(const Spot& spot) {
    const Tile tile = tile_at(spot.on_face(spot.point + spot.size), vec2(2 * spot.size.x / 3), 0, spot);
    const float pick = glm::fract(tile.random + dot(spot.normal, vec3(0.13f, 0.29f, 0.41f)));
    return jointed(painted(paints[static_cast<std::size_t>(5.99f * pick)], spot), tile, 0.012f, vec3(0.015f));
}

} // namespace

Surface surface_at(const Object& object, vec3 point, vec3 normal, vec3 offset) {
    // In the order of Material.
    constexpr std::array textures{ground, brick,   stone, marble,  crate,
                                  barrel, foliage, globe, stripes, puzzle};
    return textures.at(static_cast<std::size_t>(object.material))(
        {point, normal, object.size, point + offset});
}

vec3 sky_colour(vec3 direction, vec3 offset) {
    const float height = std::max(direction.y, 0.0f);
    const vec3 clear =
        mix(vec3(0.62f, 0.72f, 0.85f), vec3(0.1f, 0.28f, 0.75f), smoothstep(-0.05f, 0.3f, height));
    const vec3 overhead = 2.2f * direction / (height + 0.2f) + offset;
    const float cloud = fractal(overhead, 6);
    const float lit = smoothstep(-0.12f, 0.1f, cloud - fractal(overhead + vec3(0.1f, 0.1f, 0.15f), 4));
    return mix(clear, mix(vec3(0.6f, 0.62f, 0.72f), vec3(1.4f, 1.3f, 1.15f), lit),
               smoothstep(0.48f, 0.66f, cloud));
}

} // namespace parallax::sample
