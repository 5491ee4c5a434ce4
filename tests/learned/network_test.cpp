// The whole networks against the trainer's results, and the files of their weights.
#include "learned/flow_network.hpp"
#include "learned/rig.hpp"
#include "learned/stereo_network.hpp"
#include "support/catch.hpp"

#include <parallax/io.hpp>

#include <cstring>

using namespace parallax;
using namespace parallax::learned;
using namespace parallax::test;
using glm::ivec2, glm::vec2;

namespace {

/// tools/training/example.py writes these.
std::string example(const char* name) {
    return std::string("tests/learned/example/") + name;
}

template <class T>
Plane<T> plane_of(const Image& image) {
    Plane<T> plane(image.size());
    std::memcpy(static_cast<void*>(plane.values.data()), image.samples<float>().data(),
                plane.values.size() * sizeof(T));
    return plane;
}

template <class T>
float mean_distance(const Plane<T>& a, const Plane<T>& b) {
    float sum = 0;
    for (std::size_t i = 0; i < a.values.size(); ++i)
        sum += glm::distance(a.values[i], b.values[i]);
    return sum / static_cast<float>(a.values.size());
}

/// Unlike trained ones, these use every part of the network. example.py makes the same.
std::vector<StoredLayer> randomised(std::vector<StoredLayer> layers) {
    std::minstd_rand dice;
    for (StoredLayer& layer : layers)
        for (std::uint16_t& value : layer.values) {
            const double share = (static_cast<double>(dice() % 2001) - 1000) / 1000;
            value = glm::packHalf1x16(static_cast<float>(share * 1.4 / std::sqrt(layer.fan_in())));
        }
    return layers;
}

Weights load(const LearnedRig& rig, std::span<const std::byte> file, bool trained) {
    return {trained ? parse_weights(file) : randomised(parse_weights(file)), rig.gpu.capabilities()};
}

std::vector<std::byte> with_bytes(std::size_t offset, std::initializer_list<int> values) {
    std::vector<std::byte> file(flow_weights().begin(), flow_weights().end());
    for (const int value : values)
        file.at(offset++) = static_cast<std::byte>(value);
    return file;
}

} // namespace

TEST_CASE("the shaders compute the flow that the trainer does, in either direction") {
    const Path path = GENERATE(from_range(distinct_paths()));
    const bool as_backward = GENERATE(false, true);
    const bool trained = GENERATE(true, false);
    CAPTURE(path, as_backward, trained);
    const Texture first = device(path).upload(io::read_picture(example("flow/first.ppm")));
    const Texture second = device(path).upload(io::read_picture(example("flow/second.ppm")));
    const auto forward = plane_of<vec2>(io::read_flow(example("flow/forward.npy")));
    const auto backward = plane_of<vec2>(io::read_flow(example("flow/backward.npy")));
    const auto refined =
        plane_of<vec2>(io::read_flow(example(trained ? "flow/refined.npy" : "flow/random.npy")));
    const auto belief = plane_of<float>(io::read_confidence(example("flow/belief.npy")));

    LearnedRig rig(path);
    const Tensor pictures(rig.gpu, forward.size, 4, 2);
    prepare(rig.gpu, imaging::inspect_input(first, "first"), pictures.frame(0));
    prepare(rig.gpu, imaging::inspect_input(second, "second"), pictures.frame(1));
    const Flow flow = rig.gpu.texture(GL_RG32F, forward.size);
    const Flow opposite = rig.gpu.texture(GL_RG32F, forward.size);
    const gpu::TextureLease believed = rig.gpu.texture(GL_R32F, forward.size);
    const Weights weights = load(rig, flow_weights(), trained);
    if (as_backward)
        refine(rig.gpu, weights, {{pictures, 1}, rig.upload(backward), rig.upload(forward)}, {opposite},
               {flow, believed});
    else
        refine(rig.gpu, weights, {{pictures, 0}, rig.upload(forward), rig.upload(backward)}, {flow, believed},
               {});

    // Activations are stored as halves, and now and then that tips a search.
    const float change = mean_distance(forward, refined);
    REQUIRE(change > 0.5F);
    CHECK(mean_distance(to_plane<vec2>(flow), refined) < 0.02F * change);
    if (trained)
        CHECK(mean_distance(to_plane<float>(believed), belief) < 0.01F);
}

TEST_CASE("the shaders compute the disparity that the trainer does") {
    const Path path = GENERATE(from_range(distinct_paths()));
    const bool trained = GENERATE(true, false);
    CAPTURE(path, trained);
    const Texture left = device(path).upload(io::read_picture(example("stereo/first.ppm")));
    const Texture right = device(path).upload(io::read_picture(example("stereo/second.ppm")));
    const auto map = [](const char* name) { return plane_of<float>(io::read_data(example(name)).values); };
    const Plane<float> classical = map("stereo/classical.npy");
    const Plane<float> trust = map("stereo/confidence.npy");
    const Plane<float> refined = map(trained ? "stereo/refined.npy" : "stereo/random.npy");
    const Plane<float> belief = map("stereo/belief.npy");

    LearnedRig rig(path);
    const StereoTask task{imaging::inspect_input(left, "left"), imaging::inspect_input(right, "right"),
                          rig.upload(classical), rig.upload(trust)};
    const gpu::TextureLease disparity = rig.gpu.texture(GL_R32F, classical.size);
    const gpu::TextureLease confidence = rig.gpu.texture(GL_R32F, classical.size);
    const Rows rows{0, classical.size.height};
    refine(rig.gpu, load(rig, stereo_weights(), trained), task, rows,
           {disparity, confidence, {}, {-1e3F, 1e3F}, rows});

    // Rounding now and then tips a pixel's choice between two surfaces.
    const auto alike = [](float a, float b) { return std::abs(a - b) < 0.1F; };
    REQUIRE(agreement(classical, refined, alike) < 0.7);
    CHECK(agreement(to_plane<float>(disparity), refined, alike) > 0.95);
    const Plane<float> expected(trust.size,
                                [&](ivec2 p) { return std::min(5 * trust(p), 1.0F) * belief(p); });
    if (trained)
        CHECK(mean_distance(to_plane<float>(confidence), expected) < 0.01F);
}

TEST_CASE("stereo's scratch is no more than is set aside for it, and not much less") {
    const Size size = GENERATE(Size{1, 1}, Size{33, 17}, Size{64, 48});
    LearnedRig rig;
    const gl::TextureRef map = rig.upload(Plane<float>(size, [](ivec2) { return 0.5F; }));
    const imaging::Input picture{map, imaging::Input::grey};
    const Rows rows{0, size.height};
    refine(rig.gpu, load(rig, stereo_weights(), true), {picture, picture, map, map}, rows,
           {rig.upload(Plane<float>(size)), {}, {}, {0, 1}, rows});
    CHECK(rig.pool.bytes() <= stereo_scratch_bytes(size));
    if (size.width == 64)
        CHECK(rig.pool.bytes() > stereo_scratch_bytes(size) / 100 * 98);
}

TEST_CASE("the embedded weights are whole, and at most 2 MB for each task") {
    const std::span<const std::byte> file = GENERATE(flow_weights(), stereo_weights());
    CHECK(file.size() <= 2'000'000);
    const StoredLayer first = parse_weights(file).at(0);
    CHECK(first.name == "encode2");
    CHECK(first.values.size() == 16UL * (4 * 4 * 4 + 1));
}

TEST_CASE("damaged weights are refused") {
    const std::span<const std::byte> whole = flow_weights();
    CHECK_THROWS_WITH(parse_weights(with_bytes(0, {'Q'})), mentions("another format"));
    CHECK_THROWS_WITH(parse_weights(with_bytes(8, {2})), mentions("version 2"));
    CHECK_THROWS_WITH(parse_weights(with_bytes(40, {5})), mentions("unsupported shape: encode2"));
    CHECK_THROWS_WITH(parse_weights(with_bytes(whole.size() - 2, {0x00, 0x7e})), mentions("not finite"));
    CHECK_THROWS_WITH(parse_weights(whole.first(whole.size() - 1)), mentions("cut short"));
    CHECK_THROWS_WITH(parse_weights(whole.first(20)), mentions("cut short"));

    std::vector<std::byte> longer = with_bytes(0, {});
    longer.emplace_back();
    CHECK_THROWS_WITH(parse_weights(longer), mentions("after their last layer"));
}
