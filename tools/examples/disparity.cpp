// From two files to a disparity map, with no window and no OpenGL of one's own.
#include <parallax/headless.hpp>
#include <parallax/io.hpp>
#include <parallax/stereo.hpp>

#include <iostream>

int main(int argc, char** argv) try {
    if (argc != 4) {
        std::cerr << "usage: example_disparity LEFT RIGHT OUT.pfm\n";
        return 1;
    }
    const auto [left, right] = parallax::io::read_pair(argv[1], argv[2]);

    const parallax::HeadlessContext context;
    parallax::Device device;
    parallax::StereoOptions options(parallax::Preset::fast);
    options.range = {.minimum = 0, .count = 128};
    parallax::StereoPipeline stereo(device, options);

    parallax::io::write_disparity(argv[3], stereo.run(left, right).disparity);
    return 0;
} catch (const parallax::Error& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
