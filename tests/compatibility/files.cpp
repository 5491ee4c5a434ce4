// parallax::io, and a file of every format. The values are exact in all of them.
#include "check.hpp"

#include <parallax/calibration.hpp>
#include <parallax/clip.hpp>
#include <parallax/io.hpp>

#include <algorithm>
#include <fstream>
#include <iterator>
#include <utility>

namespace released {
namespace {

using namespace parallax;
using std::filesystem::path;

constexpr Size size{8, 6};
constexpr std::array<CloudPoint, 2> points{
    {{.position = {1.5F, -2, 30}, .colour = {1, 2, 3}}, {{-4, 5.25F, 60}, {255, 0, 9}}}};

/// Its samples count up from `first`.
template <class T>
Image ramp(int channels, SampleType type, T first, T step) {
    Image image(size, channels, type);
    for (T& sample : image.samples<T>())
        sample = std::exchange(first, first + step);
    return image;
}

Image with_hole(Image image) {
    for (int channel = 0; channel < image.channels(); ++channel)
        image.at<float>(5, 1, channel) = unknown;
    return image;
}

struct Contents {
    Image flow = with_hole(ramp(2, SampleType::f32, -12.0F, 0.25F));
    Image disparity = with_hole(ramp(1, SampleType::f32, 0.5F, 1.25F));
    Image confidence = ramp(1, SampleType::f32, 0.0F, 1.0F / 64);
    Image colour = ramp<std::uint8_t>(3, SampleType::u8, 50, 1);
    Image deep = ramp<std::uint16_t>(1, SampleType::u16, 7, 1300);
};

std::string bytes_of(const path& file) {
    std::ifstream stream(file, std::ios::binary);
    expect(stream.is_open());
    return {std::istreambuf_iterator<char>(stream), {}};
}

template <class T>
bool within(const Image& a, const Image& b, double tolerance) {
    return a.size() == b.size() && std::ranges::equal(a.samples<T>(), b.samples<T>(),
                                                      [&](T x, T y) { return std::abs(x - y) <= tolerance; });
}

void write_clips(const path& folder, const Image& frame) {
    using Matrix = io::VideoFormat::Matrix;
    const io::VideoFormat full{.frame_rate = io::Ratio{.numerator = 30000, .denominator = 1001},
                               .pixel_aspect = {4, 3},
                               .matrix = Matrix::bt601,
                               .full_chroma = true,
                               .primaries = 2,
                               .transfer = 2};
    io::VideoWriter first(folder / "full.y4m", full);
    io::VideoWriter writer = std::move(first);
    writer.write(frame);
    writer.write(frame);
    writer.finish();
    writer = io::VideoWriter(folder / "halved.y4m", {{25, 1}, {1, 1}, Matrix::unstated, false, 2, 2});
    writer.write(frame);
    writer.finish();
    static_assert(Matrix::bt709 != Matrix::bt2020);
}

void read_clips(const path& folder, const Image& frame) {
    io::ClipReader first(folder / "full.y4m");
    io::ClipReader reader = std::move(first);
    expect(reader.frame_count() == 2 && reader.frame_count_is_exact() && reader.files().size() == 1);
    expect(reader.format().frame_rate.denominator == 1001 && reader.format().pixel_aspect.numerator == 4);
    for (int i = 0; i < 2; ++i) {
        const io::Frame found = reader.next(std::stop_token()).value_or(io::Frame{"", nullptr});
        expect(!found.name.empty() && within<std::uint8_t>(found.decode(), frame, 2));
    }
    expect(!reader.next() && reader.damage().empty());

    using enum io::ClipReader::Colour;
    for (const auto colour : {as_stored, not_needed}) {
        reader = io::ClipReader(folder / "halved.y4m", colour);
        const Image decoded = reader.next().value_or(io::Frame()).decode();
        expect(colour == as_stored ? within<std::uint8_t>(decoded, frame, 2) : decoded.channels() == 1);
    }
    expect(io::numbered("%03d.png", 7) == "007.png" && io::is_video_name("a.mp4") && io::is_clip(folder));
}

void use_pictures(const path& folder, const Contents& contents) {
    auto [colour, deep] = io::read_pair(folder / "colour.png", folder / "deep.png");
    expect(io::match_levels(colour, deep) == std::pair(1.0F, 1.0F) && deep == contents.deep);
    expect(io::colour_flow(contents.flow).channels() == 3 &&
           io::colour_disparity(contents.disparity).channels() == 3);
    expect(io::read_picture(folder / "wheel.png") == io::colour_flow(contents.flow, 10));
    expect(io::colour_disparity(contents.disparity, ColourRange{0, 60}, ColourMap::turbo) !=
           io::colour_disparity(contents.disparity, ColourRange{0, 60}, ColourMap::grey));
    static_assert(io::max_side >= 16'384 && io::max_pixels >= 100'000'000 &&
                  io::default_disparity_scale == 256);
}

} // namespace

void write_files(const path& folder) {
    using enum io::Content;
    for (const auto& [name, content] : {std::pair{"a.ppm", picture},
                                        {"a.flo", flow},
                                        {"a.pfm", disparity},
                                        {"a.npy", confidence},
                                        {"a.txt", text},
                                        {"a.png", depth},
                                        {"a.ply", cloud}})
        io::check_output(folder / name, content);
    expect(throws(Error::Kind::file, [&] { io::read_picture(folder / "absent.png"); }));

    const Contents contents;
    for (const char* name : {"flow.flo", "flow.npy", "flow.png"})
        expect(io::write_flow(folder / name, contents.flow) == 0);
    for (const std::string type : {".pfm", ".npy", ".png"}) {
        expect(io::write_disparity(folder / ("disparity" + type), contents.disparity) == 0);
        expect(io::write_depth(folder / ("depth" + type), contents.disparity, 1000) == 0);
        io::write_confidence(folder / ("confidence" + type), contents.confidence);
    }
    io::write_disparity(folder / "disparity-scale-8.png", contents.disparity, 8);
    io::write_picture(folder / "colour.png", contents.colour);
    io::write_picture(folder / "colour.ppm", contents.colour);
    io::write_picture(folder / "deep.png", contents.deep);
    io::write_picture(folder / "deep.ppm", contents.deep);
    io::write_picture(folder / "wheel.png", io::colour_flow(contents.flow, 10));
    io::write_cloud(folder / "cloud.ply", points);
    io::write_text(folder / "text.txt", "text\n");
    write_clips(folder, contents.colour);
}

void read_files(const path& folder) {
    const Contents contents;
    for (const char* name : {"flow.flo", "flow.npy", "flow.png"})
        expect(io::read_flow(folder / name) == contents.flow);
    for (const std::string type : {".pfm", ".npy", ".png"}) {
        const bool integers = type == ".png";
        const io::Data data = io::read_data(folder / ("disparity" + type));
        expect(data.values == contents.disparity && data.scaled == integers);
        expect((integers ? io::read_data(folder / "depth.png", 1000).values
                         : io::read_disparity(folder / ("depth" + type))) == contents.disparity);
        expect(within<float>(io::read_confidence(folder / ("confidence" + type)), contents.confidence,
                             integers ? 0.501 / 255 : 0));
    }
    expect(io::read_disparity(folder / "disparity-scale-8.png", 8) == contents.disparity);
    expect(io::read_picture(folder / "colour.png") == contents.colour &&
           io::read_picture(folder / "colour.ppm") == contents.colour);
    expect(io::read_picture(folder / "deep.png") == contents.deep);
    const Image deep = io::read_picture(folder / "deep.ppm");
    for (std::size_t i = 0; i < deep.samples<std::uint16_t>().size(); ++i)
        expect(deep.samples<std::uint16_t>()[i] ==
               contents.deep.samples<std::uint16_t>()[i / deep.channels()]);
    use_pictures(folder, contents);
    read_clips(folder, contents.colour);
}

// Other people's readers rely on these layouts, and parallax has no reader for the first.
void compare_files(const path& stored, const path& written) {
    for (const char* name :
         {"cloud.ply", "flow.flo", "flow.npy", "disparity.pfm", "disparity.npy", "colour.ppm", "text.txt"})
        expect(bytes_of(stored / name) == bytes_of(written / name));
}

void read_calibrations(const path& folder) {
    const std::vector<std::vector<path>> layouts{{folder / "middlebury.txt"},
                                                 {folder / "kitti-2012.txt"},
                                                 {folder / "kitti-2015.txt"},
                                                 {folder / "ros-left.yaml", folder / "ros-right.yaml"},
                                                 {folder / "intrinsics.yml", folder / "extrinsics.yml"}};
    for (const std::vector<path>& files : layouts) {
        const io::Calibration found =
            io::read_calibration(files, {.size = {64, 48}, .colour_cameras = false, .lens = std::nullopt});
        expect(found.rig.left.ideal == Pinhole{100, 100, 32, 24} && found.rig.baseline == 0.5);
        expect(!found.scaled_from && !found.rectification_derived);
    }
    const io::Calibration colour =
        io::read_calibration(layouts[1], io::CalibrationRequest{{64, 48}, true, std::nullopt});
    expect(colour.kitti_camera == 2 && colour.rig.baseline == 0.25 && colour.millimetres_per_unit == 1000);
    expect(io::read_calibration(layouts[0], {{32, 24}}).scaled_from == Size{64, 48});
    const io::Calibration derived = io::read_calibration(std::array{folder / "four-coefficients.yml"},
                                                         {{64, 48}, false, LensModel::fisheye});
    expect(derived.rectification_derived && derived.rig.right.raw.lens == LensModel::fisheye &&
           derived.rig.right.raw.distortion[3] == 0.004);
}

} // namespace released
