// A program from outside the project: it finds a known shift, and catches an error across the library's edge.
#include <parallax/draw.hpp>
#include <parallax/flow.hpp>
#include <parallax/headless.hpp>
#include <parallax/stereo.hpp>
#include <parallax/version.hpp>

#include <iostream>

namespace {

parallax::Image waves(float shift) {
    parallax::Image image({33, 27}, 1, parallax::SampleType::u8);
    for (int y = 0; y < image.height(); ++y)
        for (int x = 0; x < image.width(); ++x)
            image.at<std::uint8_t>(x, y) = static_cast<std::uint8_t>(
                128 + 60 * std::sin(0.4 * (static_cast<float>(x) - shift)) + 60 * std::sin(0.3 * y));
    return image;
}

bool refuses_bad_options(parallax::Device& device) {
    parallax::StereoOptions options;
    options.range.count = 0;
    try {
        const parallax::StereoPipeline stereo(device, options);
    } catch (const parallax::Error& error) {
        return error.kind() == parallax::Error::Kind::invalid_argument;
    }
    return false;
}

} // namespace

int main() try {
    const parallax::HeadlessContext context;
    parallax::Device device;
    const parallax::Painter painter(device);
    parallax::FlowPipeline pipeline(device, parallax::FlowOptions(parallax::Preset::fast));
    const float shift = pipeline.run(waves(0), waves(2)).flow.at<float>(16, 13);
    std::cout << "parallax " << parallax::version() << " finds a shift of 2 to be " << shift << '\n';
    return std::abs(shift - 2) < 0.3 && refuses_bad_options(device) ? 0 : 1;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
