// Everything that needs a context, on a pair whose right image is the left one moved by a known shift.
#include "check.hpp"

#include <parallax/camera.hpp>
#include <parallax/colour.hpp>
#include <parallax/device.hpp>
#include <parallax/draw.hpp>
#include <parallax/flow.hpp>
#include <parallax/headless.hpp>
#include <parallax/stereo.hpp>
#include <parallax/texture.hpp>
#include <parallax/video.hpp>

#include <epoxy/gl.h>

#include <utility>

namespace released {
namespace {

using namespace parallax;

constexpr Size size{64, 48};
constexpr float shift = 4;

Image waves(float moved_left) {
    Image image(size, 1, SampleType::u8);
    for (int y = 0; y < size.height; ++y)
        for (int x = 0; x < size.width; ++x) {
            const double at = static_cast<float>(x) + moved_left;
            image.at<std::uint8_t>(x, y) = static_cast<std::uint8_t>(
                128 + 45 * std::sin(0.23 * at + 0.1 * y) + 40 * std::sin(0.37 * y - 0.11 * at) +
                30 * std::sin(0.71 * at + 0.9 * y));
        }
    return image;
}

bool is_about(const Image& result, float value, float tolerance = 0.5F) {
    return result.size() == size && std::abs(result.at<float>(36, 24) - value) < tolerance;
}

bool looks_like(const Image& picture, const Image& wanted) {
    return std::abs(picture.at<std::uint8_t>(36, 24) - wanted.at<std::uint8_t>(36, 24)) < 8;
}

/// Its move constructor and its move assignment.
template <class Owner>
Owner moved(Owner owner) {
    Owner other = std::move(owner);
    owner = std::move(other);
    return owner;
}

struct Scene {
    Device device{DeviceOptions{.core_only = true}};
    Image left = waves(0);
    Image right = waves(shift);
    Texture left_texture = device.upload(left);
    Texture right_texture = device.upload(right);
    Texture flow = device.create_texture(size, 2, SampleType::f32);
    Texture disparity = device.create_texture(size, 1, SampleType::f32);
    Texture confidence = device.create_texture(size, 1, SampleType::f32);
    Texture picture = device.create_texture(size, 1, SampleType::u8);
};

void use_device(Scene& scene) {
    Device device;
    device = scene.device;
    const DeviceInfo& info = Device(device).info();
    expect(!info.vendor.empty() && !info.renderer.empty() && !info.version.empty() &&
           info.subgroup_size == 0);
    expect(info.max_texture_size == 16384 && info.max_shared_memory_bytes == 32768 &&
           info.max_storage_block_bytes == 128 << 20);
    expect(info.software == list_headless_devices().at(0).software);

    const Texture texture = moved(device.create_texture(size, 1, SampleType::u8));
    const TextureView view = texture;
    expect(view && view.id == texture.view().id && texture.size() == size && !Texture().view() &&
           !TextureView{0});
    device.upload(scene.left, view);
    Image image;
    device.download(view, image);
    Download download = moved(device.start_download(view));
    download.wait();
    expect(download.ready() && download.image() == scene.left && image == scene.left);
}

void use_flow(Scene& scene) {
    FlowPipeline pipeline = moved(FlowPipeline(scene.device));
    pipeline.set_options(FlowOptions(Preset::fast));
    expect(pipeline.options() == FlowPipeline(scene.device, FlowOptions(Preset::fast)).options());
    for (const TimingDetail detail : {TimingDetail::passes, TimingDetail::total, TimingDetail::off}) {
        scene.device.set_timing(detail);
        pipeline.run(scene.left_texture, scene.right_texture, {scene.flow});
        scene.device.finish();
        expect(scene.device.collect_timings().size() == (detail == TimingDetail::off ? 0 : 1));
    }
    expect(is_about(scene.device.download(scene.flow), -shift) && pipeline.gpu_memory_bytes() > 0);

    const Image guess = pipeline.run(scene.left, scene.right).flow;
    const FlowImages images =
        pipeline.run(scene.left, scene.right, {.backward = true, .confidence = true, .initial = &guess});
    expect(is_about(images.flow, -shift) && is_about(images.backward, shift) &&
           is_about(images.confidence, 0.75F));
    expect(pipeline.run(scene.left, scene.right, FlowRequest{true, false, nullptr}).confidence.empty());

    const Texture backward = scene.device.create_texture(size, 2, SampleType::f32);
    pipeline.run(scene.left_texture, scene.right_texture, {scene.flow, backward, scene.confidence},
                 scene.flow);
    const FlowTargets targets{.flow = scene.flow, .backward = backward, .confidence = scene.confidence};
    pipeline.restart();
    expect(!pipeline.push(scene.left_texture, targets) &&
           pipeline.push(scene.right_texture, targets, scene.flow));
    expect(is_about(scene.device.download(backward), shift));
}

void use_stereo(Scene& scene) {
    StereoOptions options(StereoMethod::bm);
    options.range = {0, 16};
    options.refinement = {.consistency = ConsistencyCheck()};
    StereoPipeline pipeline = moved(StereoPipeline(scene.device));
    pipeline.set_options(options);
    expect(pipeline.options() == StereoPipeline(scene.device, options).options());

    pipeline.run(scene.left_texture, scene.right_texture,
                 {.disparity = scene.disparity, .confidence = scene.confidence});
    const StereoImages images = pipeline.run(scene.left, scene.right, {.confidence = true});
    expect(is_about(images.disparity, shift) && images.confidence == scene.device.download(scene.confidence));
    expect(pipeline.run(scene.left, scene.right).confidence.empty() && pipeline.gpu_memory_bytes() > 0);

    const Texture refined = scene.device.create_texture(size, 1, SampleType::f32);
    pipeline.refine(scene.disparity, scene.left_texture, refined, scene.disparity);
    expect(pipeline.refine(images.disparity, scene.left, &images.disparity) ==
           scene.device.download(refined));
    options.refinement = {.fill = OcclusionFill()};
    pipeline.set_options(options);
    pipeline.refine(scene.disparity, scene.left_texture, refined);
    expect(is_about(pipeline.refine(images.disparity, scene.left), shift));

    const RangeSurvey survey = pipeline.survey(scene.left, scene.right);
    expect(survey.range == pipeline.survey(scene.left_texture, scene.right_texture).range);
    expect(survey.matched > 0.3F && survey.negative < 0.2F && survey.out_of_range < 0.2F);
}

void use_video(Scene& scene) {
    CutDetector detector = moved(CutDetector(scene.device));
    expect(!detector.is_cut(scene.left_texture, scene.right_texture, scene.flow));

    FrameInterpolator interpolator = moved(FrameInterpolator(scene.device));
    interpolator = FrameInterpolator(scene.device, FlowOptions(Preset::fast));
    expect(looks_like(interpolator.run(scene.left, scene.right, 0.5), waves(shift / 2)));
    interpolator.restart();
    interpolator.push(scene.left_texture);
    interpolator.push(scene.right_texture, 1.0F);
    interpolator.render(0.25, scene.picture);
    expect(!interpolator.is_cut_after(0) &&
           looks_like(scene.device.download(scene.picture), waves(shift / 4)));
}

void use_cameras(Scene& scene) {
    const Pinhole pinhole{.fx = 100, .fy = 100, .cx = 31.5, .cy = 23.5};
    const Camera camera{.pinhole = pinhole, .lens = LensModel::rational, .distortion = {}};
    const Rotation rotation = no_rotation;
    const RectifiedCamera ideal{.raw = camera, .rotation = rotation, .ideal = Pinhole{100, 100, 31.5, 23.5}};
    const StereoRig rig{.raw_size = size,
                        .rectified_size = size,
                        .left = ideal,
                        .right = {camera, rotation, pinhole},
                        .baseline = 2};
    const Camera fisheye{pinhole, LensModel::fisheye, {0.1}};
    expect(!rig.needs_rectifying() &&
           make_stereo_rig(fisheye, fisheye, rotation, {-2, 0, 0}, size).needs_rectifying());
    expect(is_about(rectification_map(ideal, size), 36, 0.001F));

    Rectifier rectifier = moved(Rectifier(scene.device, ideal, size, size));
    rectifier.run(scene.left_texture, scene.picture);
    expect(rectifier.run(scene.left) == scene.left && scene.device.download(scene.picture) == scene.left);
    const RowAlignment alignment = measure_row_alignment(scene.left, scene.right);
    expect(alignment.matches > 0 && alignment.error < 0.5F);

    const Image depth = depth_from_disparity(scene.device.download(scene.disparity), rig);
    const std::vector<CloudPoint> points = point_cloud(depth, scene.left, rig);
    expect(is_about(depth, 50, 3) && std::abs(points.at(points.size() / 2).position[2] - 50) < 5);
}

void use_painter(Scene& scene) {
    const Texture screen = scene.device.create_texture(size, 4, SampleType::u8);
    GLuint framebuffer = 0;
    glCreateFramebuffers(1, &framebuffer);
    glNamedFramebufferTexture(framebuffer, GL_COLOR_ATTACHMENT0, screen.view().id, 0);
    const Canvas canvas{.framebuffer = framebuffer,
                        .x = 0,
                        .y = 0,
                        .size = size,
                        .top_down = false,
                        .region = Region{.x = 0, .y = 0, .width = 64, .height = 48},
                        .opacity = 1};
    Image shown;
    const auto has_changed = [&] {
        const Image before = std::exchange(shown, scene.device.download(screen));
        return shown != before;
    };

    Painter painter = moved(Painter(scene.device));
    painter.draw_picture(canvas, scene.left_texture);
    expect(has_changed() && looks_like(shown, scene.left));
    painter.draw_flow({framebuffer, 0, 0, size, true, Region{0, 0, 32, 24}, 0.5F}, scene.flow, 8);
    expect(has_changed());
    painter.draw_arrows(canvas, scene.flow);
    painter.draw_arrows(canvas, scene.flow, ArrowStyle{12, 2, {0, 1, 0}});
    painter.draw_arrows(canvas, scene.flow, {.spacing = 8, .scale = 2, .colour = {1, 0, 0}});
    expect(has_changed());
    painter.draw_disparity(canvas, scene.disparity, {0, 16});
    expect(has_changed());
    painter.draw_disparity(canvas, scene.disparity, {.low = 0, .high = 8}, ColourMap::hue);
    expect(has_changed());
    painter.draw_confidence(canvas, scene.confidence);
    expect(has_changed());
    glDeleteFramebuffers(1, &framebuffer);
}

} // namespace

void use_the_gpu() {
    expect(throws(Error::Kind::context, [] { const Device device; }));
    const HeadlessDevice first = list_headless_devices().at(0);
    HeadlessContext context = moved(HeadlessContext(first.index));
    expect(HeadlessContext().device().renderer == context.device().renderer);
    context.make_current();

    Scene scene;
    use_device(scene);
    use_flow(scene);
    use_stereo(scene);
    use_video(scene);
    use_cameras(scene);
    use_painter(scene);
}

} // namespace released
