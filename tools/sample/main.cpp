// Renders two frames and a stereo view of a scene, with their ground truth.
#include "sample/render.hpp"
#include "sample/truth.hpp"

#include <parallax/io.hpp>
#include <parallax/options.hpp>

#include <getopt.h>

#include <array>
#include <iostream>

namespace parallax::sample {
namespace {

constexpr std::string_view usage = R"(Usage: parallax-sample FOLDER [--seed N] [--width N] [--float]
Renders two frames and a stereo view of a scene into FOLDER, with their ground truth.
  --seed N   0 is the bundled sample, and other seeds rearrange it [0]
  --width N  of the 16:9 pictures [896]
  --float    write the truth as .flo and .pfm, not rounded into KITTI PNGs
)";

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

int run(int argc, char** argv) {
    constexpr std::array<option, 5> options{{{"seed", required_argument, nullptr, 's'},
                                             {"width", required_argument, nullptr, 'w'},
                                             {"float", no_argument, nullptr, 'f'},
                                             {"help", no_argument, nullptr, 'h'}}};
    Request request;
    for (int letter = 0; (letter = getopt_long(argc, argv, "h", options.data(), nullptr)) != -1;) {
        if (letter == 's') {
            request.seed = static_cast<unsigned>(OptionDomain::integers(0, 1e9).parse("--seed", optarg));
        } else if (letter == 'w') {
            request.width = static_cast<int>(OptionDomain::integers(16, 8192).parse("--width", optarg));
        } else if (letter == 'f') {
            request.floats = true;
        } else if (letter == 'h') {
            std::cout << usage;
            return 0;
        } else {
            return 1;
        }
    }
    if (optind != argc - 1) {
        std::cerr << usage;
        return 1;
    }
    request.folder = argv[optind];
    write_sample(request);
    return 0;
}

} // namespace
} // namespace parallax::sample

int main(int argc, char** argv) {
    try {
        return parallax::sample::run(argc, argv);
    } catch (const std::exception& error) {
        std::cerr << "parallax-sample: " << error.what() << '\n';
        return 1;
    }
}
