// Draws pairs of frames from stacks of moving layers. A layer is defined in the second frame, and the first
// looks it up through its flow, so the truth is exact for any motion.
#include "portable.cuh"

namespace {

constexpr int texture_side = 512;
constexpr int samples = 12;
/// Layers that are closer than this, in pixels of disparity, keep their order.
constexpr float depth_tolerance = 0.05F;

struct Homography {
    float m[9];

    PORTABLE float divisor(Vec2 p) const { return m[6] * p.x + m[7] * p.y + m[8]; }
    PORTABLE Vec2 map(Vec2 p, float least_divisor) const {
        return 1 / fmaxf(divisor(p), least_divisor) *
               Vec2{m[0] * p.x + m[1] * p.y + m[2], m[3] * p.x + m[4] * p.y + m[5]};
    }
};

// layers.py explains the members of these two, which have the same order there.
struct Material {
    float texture;
    Vec2 scale, offset;
    float contrast, colour[3], shading, relighting, sparkle;
};

struct Layer {
    Homography motion, placement;
    Vec2 radii;
    Material material;
    float roundness, taper, raggedness, rag_scale;
    float stencil, stencil_scale, stencil_level;
    float eddies, eddy_scale;
    Vec2 eddy_x, eddy_y;
    float opacity, patchiness, defocus;
    Vec2 rounding, bulge;
};

struct Camera {
    float layer_count, shutter, gains[2], saturation, gamma, noise, colour_noise, vignette, depth_test;
};

/// Tiling textures: three channels of log colour, and one of smooth noise.
struct Bank {
    const Vec4* texels;

    PORTABLE Vec4 at(float texture, Vec2 p) const {
        const float left = floorf(p.x), top = floorf(p.y), s = p.x - left, t = p.y - top;
        const Vec4* image = texels + static_cast<long>(texture) * texture_side * texture_side;
        const auto texel = [&](int right, int down) {
            constexpr int wrap = texture_side - 1;
            return image[((static_cast<int>(top) + down) & wrap) * texture_side +
                         ((static_cast<int>(left) + right) & wrap)];
        };
        return (1 - t) * ((1 - s) * texel(0, 0) + s * texel(1, 0)) +
               t * ((1 - s) * texel(0, 1) + s * texel(1, 1));
    }
};

/// Evenly from 0 to 1.
PORTABLE float next_random(unsigned& state) {
    state = state * 747796405U + 2891336453U;
    const unsigned word = ((state >> ((state >> 28) + 4)) ^ state) * 277803737U;
    return static_cast<float>((word ^ (word >> 22)) >> 8) / (1 << 24);
}

PORTABLE float next_normal(unsigned& state) {
    return 2 * (next_random(state) + next_random(state) + next_random(state) - 1.5F);
}

struct Scene {
    Bank textures, eddies;
    const Layer* layers;
    Camera camera;

    PORTABLE Vec2 flow(const Layer& layer, Vec2 p) const {
        // What rushes past the camera grows at most this much.
        Vec2 rigid = layer.motion.map(p, 0.45F) - p;
        if (layer.bulge.x != 0 || layer.bulge.y != 0) {
            const Vec2 place = Vec2{1 / layer.radii.x, 1 / layer.radii.y} * on_layer(layer, p + rigid);
            const auto arc = [](float at) { return sqrtf(1.1F - fminf(at * at, 1)) - sqrtf(0.1F); };
            rigid.x -= layer.bulge.x * arc(place.x) + layer.bulge.y * arc(place.y);
        }
        if (layer.eddy_scale == 0)
            return rigid;
        const Vec4 eddy = eddies.at(layer.eddies, layer.eddy_scale * p + layer.material.offset);
        return rigid + eddy.x * layer.eddy_x + eddy.y * layer.eddy_y;
    }

    PORTABLE static Vec2 on_layer(const Layer& layer, Vec2 q) { return layer.placement.map(q, 1e-4F); }

    PORTABLE bool covers(const Layer& layer, Vec2 q) const {
        const Vec2 p = on_layer(layer, q);
        const float along = p.x / layer.radii.x;
        const float across = p.y / (layer.radii.y * fmaxf(1 - layer.taper * along, 0.05F));
        const float box = fmaxf(fabsf(along), fabsf(across));
        if (box > 1 + 2 * layer.raggedness || layer.placement.divisor(q) < 1e-4F)
            return false;
        float distance = box + layer.roundness * (sqrtf(along * along + across * across) - box);
        if (layer.raggedness > 0)
            distance += layer.raggedness *
                        textures.at(layer.material.texture, layer.rag_scale * p + layer.material.offset).w;
        return distance < 1 && (layer.stencil_scale == 0 ||
                                textures.at(layer.stencil, layer.stencil_scale * p).y > layer.stencil_level);
    }

    /// Where a pixel falls on a layer, and how far a step to the right or down moves that.
    struct Footprint {
        Vec2 middle, right, down;
    };

    PORTABLE static Footprint footprint(const Layer& layer, Vec2 q) {
        const Vec2 p = on_layer(layer, q);
        return {p, on_layer(layer, q + Vec2{1, 0}) - p, on_layer(layer, q + Vec2{0, 1}) - p};
    }

    /// Whether the layer is certainly more than `blur` pixels away, as most are.
    PORTABLE static bool misses(const Layer& layer, Footprint pixel, float blur) {
        const float ragged = 1 + 2 * layer.raggedness, tapered = 1 + ragged * fabsf(layer.taper);
        const Vec2 reach = 1.5F * blur * (absolute(pixel.right) + absolute(pixel.down));
        const Vec2 distance = absolute(pixel.middle) - reach;
        return distance.x > ragged * layer.radii.x || distance.y > ragged * tapered * layer.radii.y;
    }

    /// A texture that is too fine for the samples fades, as it would in a lens.
    PORTABLE static float resolved_contrast(const Material& material, Footprint pixel) {
        const Vec2 right = material.scale * pixel.right, down = material.scale * pixel.down;
        const float texels = fabsf(right.x * down.y - right.y * down.x);
        return material.contrast / sqrtf(fmaxf(texels / 8, 1));
    }

    /// Red, green, blue and opacity.
    PORTABLE Vec4 shade(const Layer& layer, Vec2 q, float contrast, int frame) const {
        const Material& material = layer.material;
        const Vec2 place = on_layer(layer, q), p = material.scale * place + material.offset;
        const float across = clamp(place.y / layer.radii.y, -1, 1);
        Vec4 pattern = contrast * textures.at(material.texture, p);
        if (material.sparkle > 0)
            pattern = pattern + contrast * material.sparkle *
                                    textures.at(material.texture, 1.6F * p + frame * Vec2{171, 293});
        const float light = textures.at(material.texture, 0.13F * p).w;
        const float gain = material.shading * light + frame * material.relighting * (1 + light) +
                           dot(layer.rounding, Vec2{across * across, across});
        return {material.colour[0] * expf(pattern.x + gain), material.colour[1] * expf(pattern.y + gain),
                material.colour[2] * expf(pattern.z + gain),
                layer.opacity * clamp(1 - layer.patchiness * (1 + light), 0, 1)};
    }

    /// Of a layer in a stereo pair, at a pixel of either frame.
    PORTABLE float disparity(const Layer& layer, Vec2 pixel, int frame) const {
        Vec2 p = pixel;
        for (int i = 0; i < 3 * frame; ++i)
            p.x += (pixel.x - p.x - flow(layer, p).x) / layer.motion.m[0];
        return -flow(layer, p).x;
    }

    /// The samples are spread over the lens and the shutter time.
    PORTABLE Vec2 sample_offset(const Layer& layer, Vec2 motion, int i, float jitter) const {
        const float time = camera.shutter * ((i + jitter) / samples - 0.5F);
        const float radius = layer.defocus * sqrtf((5 * i % samples + 0.5F) / samples);
        return time * motion + radius * Vec2{cosf(2.4F * i), sinf(2.4F * i)};
    }

    /// Calls `visit(index, motion, centre, footprint)` front to back for the layers near a pixel, until it
    /// returns false.
    template <class Visit>
    PORTABLE void for_each_layer(Vec2 pixel, int frame, Visit visit) const {
        for (int index = static_cast<int>(camera.layer_count) - 1; index >= 0; --index) {
            const Layer& layer = layers[index];
            const Vec2 motion = flow(layer, pixel), centre = pixel + (1.0F - frame) * motion;
            const Footprint seen = footprint(layer, centre);
            if (!misses(layer, seen, layer.defocus + camera.shutter / 2 * length(motion)) &&
                !visit(index, motion, centre, seen))
                return;
        }
    }

    /// For each sample, the opaque layer that passes the depth test.
    PORTABLE void find_nearest(Vec2 pixel, int frame, int* nearest) const {
        float depths[samples];
        for (float& depth : depths)
            depth = -1e9F;
        for_each_layer(pixel, frame, [&](int index, Vec2 motion, Vec2 centre, Footprint) {
            const Layer& layer = layers[index];
            const float own = disparity(layer, pixel, frame);
#pragma unroll
            for (int i = 0; i < samples; ++i)
                if (layer.opacity == 1 && own > depths[i] + depth_tolerance &&
                    covers(layer, centre + sample_offset(layer, motion, i, 0))) {
                    depths[i] = own;
                    nearest[i] = index;
                }
            return true;
        });
    }

    PORTABLE Vec4 radiance(Vec2 pixel, int frame, float jitter) const {
        int nearest[samples]{};
        if (camera.depth_test != 0)
            find_nearest(pixel, frame, nearest);
        float clear[samples];
        for (float& share : clear)
            share = 1.0F / samples;
        Vec4 sum{};
        for_each_layer(pixel, frame, [&](int index, Vec2 motion, Vec2 centre, Footprint seen) {
            const Layer& layer = layers[index];
            const float contrast = resolved_contrast(layer.material, seen);
            const bool tested = camera.depth_test != 0 && layer.opacity == 1;
#pragma unroll
            for (int i = 0; i < samples; ++i) {
                const Vec2 q = centre + sample_offset(layer, motion, i, jitter);
                if (clear[i] == 0 || !(tested ? nearest[i] == index : covers(layer, q)))
                    continue;
                const Vec4 colour = shade(layer, q, contrast, frame);
                sum = sum + clear[i] * colour.w * Vec4{colour.x, colour.y, colour.z, 1};
                clear[i] *= 1 - colour.w;
            }
            return sum.w < 0.999F;
        });
        return sum;
    }

    /// The opaque layer seen at a pixel of either frame. Shadows, fog and reflections are not surfaces.
    PORTABLE int surface(Vec2 pixel, int frame) const {
        int found = 0;
        float depth = -1e9F;
        for (int index = static_cast<int>(camera.layer_count) - 1; index >= 0; --index) {
            const Layer& layer = layers[index];
            if (layer.opacity < 1 || !covers(layer, frame == 0 ? pixel + flow(layer, pixel) : pixel))
                continue;
            if (camera.depth_test == 0)
                return index;
            if (const float own = disparity(layer, pixel, frame); own > depth + depth_tolerance) {
                depth = own;
                found = index;
            }
        }
        return found;
    }
};

} // namespace

/// `frames` is (count, 2, 3, height, width), and `truth` (count, 3, height, width): the flow, and 1 where the
/// second frame shows the same point.
extern "C" void draw(const Vec4* textures, const Vec4* eddies, const float* layers, const float* cameras,
                     unsigned char* frames, float* truth, int count, int layers_per_scene, int height,
                     int width, int seed, void* stream) {
    const int area = height * width;
    for_each_item(2 * count * area, stream, [=] PORTABLE(int item) {
        const int offset = item % area, frame = item / area % 2, index = item / area / 2;
        const Camera camera = reinterpret_cast<const Camera*>(cameras)[index];
        const Layer* stack = reinterpret_cast<const Layer*>(layers) + index * layers_per_scene;
        const Scene scene{{textures}, {eddies}, stack, camera};
        const Vec2 pixel{static_cast<float>(offset % width), static_cast<float>(offset / width)};
        unsigned state = item * 2654435761U + seed;
        state ^= state >> 15;

        const Vec4 light = scene.radiance(pixel, frame, next_random(state));
        const Vec2 off_axis = Vec2{2.0F / width, 2.0F / height} * pixel - Vec2{1, 1};
        const float gain = (frame == 0 ? camera.gains[0] : camera.gains[1]) *
                           (1 - camera.vignette * (off_axis.x * off_axis.x + off_axis.y * off_axis.y));
        const float grey = (light.x + light.y + light.z) / 3, colour[] = {light.x, light.y, light.z};
        const float noise = camera.noise * next_normal(state);
        for (int channel = 0; channel < 3; ++channel) {
            const float exposed = gain * (grey + camera.saturation * (colour[channel] - grey));
            const float value = powf(clamp(exposed, 1e-6F, 2), camera.gamma) + noise +
                                camera.colour_noise * next_normal(state);
            frames[(item / area * 3 + channel) * area + offset] =
                static_cast<unsigned char>(255 * clamp(value, 0, 1) + 0.5F);
        }

        if (frame == 0) {
            const int surface = scene.surface(pixel, 0);
            const Vec2 flow = scene.flow(stack[surface], pixel), landing = pixel + flow;
            const bool in_frame = landing.x > -0.5F && landing.x < width - 0.5F && landing.y > -0.5F &&
                                  landing.y < height - 0.5F;
            float* result = truth + 3 * index * area + offset;
            result[0] = flow.x;
            result[area] = flow.y;
            result[2 * area] = in_frame && scene.surface(landing, 1) == surface;
        }
    });
}
