// Scores the classical flow under other constants than those of tuning.hpp, for fit.py.
//
// The arguments are scene folders, each with a.*, b.* and truth.*. A line of input is a round of trials, each
// of which is a preset's number, a scene's number, and the Tuning as 32-bit words. The answer is a line with
// each trial's mean end-point error and its share of outliers.
#include "core/arithmetic.hpp"
#include "flow/estimate.hpp"

#include <parallax/headless.hpp>
#include <parallax/io.hpp>

#include <bit>
#include <filesystem>
#include <iostream>
#include <map>
#include <sstream>

using namespace parallax;
namespace fs = std::filesystem;

namespace {

// Reading each flow back would take longer than finding it. One pixel in sixteen is scored.
constexpr std::string_view scoring_shader = R"(#version 450
layout(local_size_x = 32, local_size_y = 32) in;
layout(binding = 0) uniform sampler2D flow;
layout(binding = 1) uniform sampler2D truth;
layout(location = 0) uniform int trial;
layout(std430, binding = 0) buffer Totals { uvec4 totals[]; };
shared uint sums[3];

void main() {
    uint lane = gl_LocalInvocationIndex;
    if (lane < 3)
        sums[lane] = 0;
    barrier();
    ivec2 pixel = 4 * ivec2(gl_GlobalInvocationID.xy) + 1;
    vec2 right = texelFetch(truth, pixel, 0).xy;
    float error = min(distance(texelFetch(flow, pixel, 0).xy, right), 250.0);
    if (all(lessThan(pixel, textureSize(truth, 0))) && abs(right.x) < 1e9) {
        atomicAdd(sums[0], uint(128.0 * error + 0.5));
        atomicAdd(sums[1], uint(error > max(3.0, 0.05 * length(right))));
        atomicAdd(sums[2], 1u);
    }
    barrier();
    if (lane < 3)
        atomicAdd(totals[trial][lane], sums[lane]);
})";
constexpr int scored_tile = 128;
constexpr double steps_per_pixel = 128;

struct Trial {
    FlowOptions options;
    std::size_t scene;
    flow::Tuning tuning;
};

std::vector<Trial> parse_round(const std::string& line) {
    std::istringstream words(line);
    std::vector<Trial> trials;
    int preset = 0;
    std::size_t scene = 0;
    while (words >> preset >> scene) {
        std::array<std::uint32_t, sizeof(flow::Tuning) / 4> tuning{};
        for (std::uint32_t& word : tuning)
            words >> word;
        trials.push_back(
            {FlowOptions(static_cast<Preset>(preset)), scene, std::bit_cast<flow::Tuning>(tuning)});
    }
    return trials;
}

class Judge {
public:
    void add_scene(const fs::path& folder) {
        std::map<fs::path, fs::path> files;
        for (const fs::path& file : fs::directory_iterator(folder))
            files[file.stem()] = file;
        const Texture first = device_.upload(io::read_picture(files.at("a")));
        const Texture second = device_.upload(io::read_picture(files.at("b")));

        gpu::Dispatcher gpu = start_run();
        const int coarsest = flow::choose_levels(first.size(), FlowOptions()).coarsest;
        scenes_.push_back(
            {{gpu, first.size(), 0, coarsest}, device_.upload(io::read_flow(files.at("truth")))});
        scenes_.back().pyramid.build(gpu, imaging::inspect_input(first, "a"),
                                     imaging::inspect_input(second, "b"));
    }

    void answer(const std::vector<Trial>& trials) {
        std::vector<glm::uvec4> totals(trials.size(), glm::uvec4(0));
        const gl::Buffer buffer(totals.size() * sizeof(glm::uvec4), 0, totals.data());
        for (std::size_t i = 0; i < trials.size(); ++i)
            score(trials[i], static_cast<int>(i), buffer);
        glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
        glGetNamedBufferSubData(buffer.ref().id, 0, static_cast<GLsizeiptr>(buffer.bytes()), totals.data());
        for (const glm::dvec4 total : totals)
            std::cout << total.x / steps_per_pixel / total.z << ' ' << total.y / total.z << ' ';
        std::cout << '\n' << std::flush;
    }

private:
    struct Scene {
        imaging::Pyramid pyramid;
        Texture truth;
    };

    gpu::Dispatcher start_run() { return {*gpu::Context::of(device_), pool_, {"trial"}}; }

    void score(const Trial& trial, int index, const gl::Buffer& totals) {
        const Scene& scene = scenes_.at(trial.scene);
        const gpu::TextureLease flow = pool_.texture({GL_RG32F, scene.truth.size(), 0});
        {
            gpu::Dispatcher gpu = start_run();
            flow::estimate(
                gpu, {.pyramid = scene.pyramid, .still_field = still_field_.ref(), .tuning = trial.tuning},
                trial.options, {flow});
        }
        glUseProgram(scoring_.id());
        glUniform1i(0, index);
        glBindTextureUnit(0, flow.id);
        glBindTextureUnit(1, scene.truth.view().id);
        glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, totals.ref().id);
        const Size tiles = ceil_div(flow.size, scored_tile);
        glDispatchCompute(tiles.width, tiles.height, 1);
    }

    HeadlessContext context_;
    Device device_;
    gpu::Pool pool_;
    gl::Texture still_field_ = flow::make_still_field();
    gl::Program scoring_{{{GL_COMPUTE_SHADER, scoring_shader}}, "the scoring shader"};
    std::vector<Scene> scenes_;
};

} // namespace

int main(int argc, char** argv) try {
    Judge judge;
    for (const char* folder : std::span(argv, argc).subspan(1))
        judge.add_scene(folder);
    for (std::string line; std::getline(std::cin, line);)
        judge.answer(parse_round(line));
    return 0;
} catch (const std::exception& error) {
    std::cerr << "parallax-judge: " << error.what() << '\n';
    return 1;
}
