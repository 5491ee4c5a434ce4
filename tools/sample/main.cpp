// Renders two frames and a stereo view of a scene, with their ground truth.
#include "os/program.hpp"
#include "sample/render.hpp"
#include "sample/truth.hpp"

#include <parallax/io.hpp>
#include <parallax/options.hpp>

#include <CLI/CLI.hpp>

#include <iostream>

namespace parallax::sample {
namespace {

struct Request {
    std::filesystem::path folder;
    unsigned seed = 0;
    int width = 896;
    bool floats = false;
};

void write_sample(const Request& request) {
    const std::filesystem::path& folder = request.folder;
    std::filesystem::create_directories(folder);
    io::check_output(folder / "first.png", io::Content::picture);

    const Scene scene = courtyard(request.seed);
    const Snapshot now(scene, 0);
    const Snapshot next(scene, 1);
    const auto camera_at = [&](const Pose& pose) {
        return Camera{pose, {request.width, request.width * 9 / 16}, scene.focal_length * request.width};
    };
    const Camera first = camera_at(scene.camera);
    const Camera second = camera_at(scene.next_camera);
    const Camera right = camera_at({scene.camera.to_world({scene.baseline, 0, 0}), scene.camera.rotation});

    io::write_picture(folder / "first.png", render(scene, now, first));
    io::write_picture(folder / "second.png", render(scene, next, second));
    io::write_picture(folder / "right.png", render(scene, now, right));

    const Correspondence motion = correspond(now, first, next, second);
    const Correspondence stereo = correspond(now, first, now, right);
    io::write_picture(folder / "flow-visible.png", motion.visible);
    io::write_picture(folder / "disparity-visible.png", stereo.visible);
    const std::size_t lost =
        io::write_flow(folder / (request.floats ? "flow.flo" : "flow.png"), motion.flow) +
        io::write_disparity(folder / (request.floats ? "disparity.pfm" : "disparity.png"),
                            to_disparity(stereo.flow));
    if (lost > 0)
        std::cerr << "parallax-sample: warning: " << lost << " values are too large for a PNG; use --float\n";
}

void run(int argc, char** argv) {
    Request request;
    std::string folder;
    std::string seed = std::to_string(request.seed);
    std::string width = std::to_string(request.width);
    CLI::App app("Renders two frames and a stereo view of a scene into FOLDER, with their ground truth.",
                 "parallax-sample");
    app.option_defaults()->take_last();
    app.add_option("FOLDER", folder)->type_name("")->required();
    app.add_option("--seed", seed, "0 is the bundled sample, and other seeds rearrange it [0]")
        ->type_name("N");
    app.add_option("--width", width, "Of the 16:9 pictures [896]")->type_name("N");
    app.add_flag("--float", request.floats, "Write the truth as .flo and .pfm, not rounded into KITTI PNGs");
    try {
        app.parse(argc, argv);
    } catch (const CLI::CallForHelp&) {
        std::cout << app.help();
        return;
    }
    request.folder = folder;
    request.seed = static_cast<unsigned>(OptionDomain::integers(0, 1e9).parse("--seed", seed));
    request.width = static_cast<int>(OptionDomain::integers(16, 8192).parse("--width", width));
    write_sample(request);
}

} // namespace
} // namespace parallax::sample

int main(int argc, char** argv) {
    parallax::os::prepare_program();
    try {
        parallax::sample::run(argc, argv);
        return 0;
    } catch (const std::exception& error) {
        std::cerr << "parallax-sample: " << error.what() << '\n';
        return 1;
    }
}
