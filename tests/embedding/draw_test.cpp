// What a Painter puts where.
#include "embedding/host.hpp"
#include "support/catch.hpp"

#include <parallax/io.hpp>

namespace parallax::test {
namespace {

/// A grey framebuffer of `odd_size`, and a canvas that covers it.
struct Easel {
    static constexpr int ground = 100;

    /// The largest difference of any colour channel from `expected(x, y, channel)`.
    template <class Expected>
    int error_against(Expected expected) {
        const Image drawn = device.download(screen);
        int largest = 0;
        for (int y = 0; y < drawn.height(); ++y)
            for (int x = 0; x < drawn.width(); ++x)
                for (int channel = 0; channel < 3; ++channel)
                    largest = std::max(
                        largest, std::abs(drawn.at<std::uint8_t>(x, y, channel) - expected(x, y, channel)));
        return largest;
    }

    static TextureView plain_ground() {
        Image grey(odd_size, 3, SampleType::u8);
        std::ranges::fill(grey.samples<std::uint8_t>(), ground);
        return host_texture(GL_RGBA8, odd_size, grey);
    }

    HostContext host;
    Device device;
    Painter painter{device};
    TextureView screen = plain_ground();
    Canvas canvas{.framebuffer = host_framebuffer(screen), .size = odd_size};
};

/// Each pixel's offset from the centre, in one channel or two, with one pixel unknown.
Image offsets(int channels) {
    Image values(odd_size, channels, SampleType::f32);
    for (int y = 0; y < odd_size.height; ++y)
        for (int x = 0; x < odd_size.width; ++x)
            for (int channel = 0; channel < channels; ++channel)
                values.at<float>(x, y, channel) = static_cast<float>(channel == 0 ? x - 16 : y - 13);
    values.at<float>(3, 4) = unknown;
    return values;
}

TEST_CASE_METHOD(Easel, "results are drawn in the colours that files get") {
    canvas.top_down = true;
    const auto upside_down = [](const Image& picture) {
        return [picture](int x, int y, int channel) {
            return picture.at<std::uint8_t>(x, odd_size.height - 1 - y, channel);
        };
    };
    painter.draw_flow(canvas, device.upload(offsets(2)), 12);
    CHECK(error_against(upside_down(io::colour_flow(offsets(2), 12))) <= 1);
    const Texture values = device.upload(offsets(1));
    for (const ColourMap map : {ColourMap::turbo, ColourMap::grey, ColourMap::hue}) {
        painter.draw_disparity(canvas, values, {-10, 12}, map);
        CHECK(error_against(upside_down(io::colour_disparity(offsets(1), {{-10, 12}}, map))) <= 1);
    }
    painter.draw_confidence(canvas, values);
    CHECK(error_against(upside_down(io::colour_disparity(offsets(1), {{0, 1}}, ColourMap::grey))) <= 1);

    // Drawn either way up, this field points away from the centre of the screen, so it has the same colours.
    canvas.top_down = false;
    Image field = offsets(2);
    field.at<float>(3, odd_size.height - 1 - 4) = unknown;
    painter.draw_flow(canvas, device.upload(field), 12);
    CHECK(error_against(upside_down(io::colour_flow(field, 12))) <= 1);
}

TEST_CASE_METHOD(Easel, "a canvas places, zooms and blends, and leaves the rest alone") {
    const Image picture = scene({6, 5}, 0);
    painter.draw_picture({canvas.framebuffer, 4, 3, {20, 12}, false, Region{-1, 2, 5, 6}, 0.5F},
                         device.upload(picture));
    CHECK(error_against([&](int x, int y, int) {
              const bool covered = x >= 8 && x < 24 && y >= 3 && y < 9;
              return covered ? (picture.at<std::uint8_t>((x - 8) / 4, 2 + (y - 3) / 2) + ground) / 2 : ground;
          }) <= 1);
}

TEST_CASE_METHOD(Easel, "a reduced picture is averaged") {
    Image stripes({2 * odd_size.width, odd_size.height}, 1, SampleType::u8);
    for (std::size_t i = 0; i < stripes.size().area(); i += 2)
        stripes.samples<std::uint8_t>()[i] = 60;
    painter.draw_picture(canvas, device.upload(stripes));
    CHECK(error_against([](int, int, int) { return 30; }) == 0);
}

TEST_CASE_METHOD(Easel, "a second draw buffer is not written") {
    const TextureView second = plain_ground();
    glNamedFramebufferTexture(canvas.framebuffer, GL_COLOR_ATTACHMENT1, second.id, 0);
    constexpr std::array<GLenum, 2> buffers{GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1};
    glNamedFramebufferDrawBuffers(canvas.framebuffer, 2, buffers.data());
    painter.draw_picture(canvas, device.upload(scene(odd_size, 0)));
    screen = second;
    CHECK(error_against([](int, int, int) { return ground; }) == 0);
}

TEST_CASE_METHOD(Easel, "an arrow runs from its texel to where that moves") {
    canvas.top_down = GENERATE(false, true);
    Image flow(odd_size, 2, SampleType::f32);
    std::ranges::fill(flow.samples<float>(), unknown);
    flow.at<float>(5, 5, 0) = 10;
    flow.at<float>(5, 5, 1) = 5;
    painter.draw_arrows(canvas, device.upload(flow), {.spacing = 10, .scale = 2, .colour = {1, 0, 0}});
    const Image drawn = device.download(screen);
    const auto red_at = [&](int x, int y) {
        return int{drawn.at<std::uint8_t>(x, canvas.top_down ? odd_size.height - 1 - y : y)};
    };
    for (const auto& [x, y] : {std::pair{5, 5}, {15, 10}, {25, 15}})
        CHECK(red_at(x, y) == 255);
    for (const auto& [x, y] : {std::pair{1, 3}, {29, 17}, {15, 5}, {5, 15}, {25, 25}})
        CHECK(red_at(x, y) == ground);
}

TEST_CASE_METHOD(Easel, "a drawing that makes no sense is refused, and draws nothing") {
    const Texture flow = device.upload(offsets(2));
    const Texture values = device.upload(offsets(1));
    const auto draw_on = [&](const Canvas& target) { painter.draw_flow(target, flow, 1); };
    CHECK_THROWS_WITH(painter.draw_flow(canvas, values, 1), mentions("two floats"));
    CHECK_THROWS_WITH(painter.draw_flow(canvas, flow, 0), mentions("above 0"));
    CHECK_THROWS_WITH(painter.draw_disparity(canvas, flow, {0, 1}), mentions("one float"));
    CHECK_THROWS_WITH(painter.draw_disparity(canvas, values, {1, 1}), mentions("rise"));
    CHECK_THROWS_WITH(painter.draw_arrows(canvas, flow, {.spacing = 0}), mentions("spacing"));
    CHECK_THROWS_WITH(draw_on({.framebuffer = 4321, .size = odd_size}), mentions("not a framebuffer"));
    CHECK_THROWS_WITH(draw_on({.framebuffer = canvas.framebuffer}), mentions("width"));
    CHECK_THROWS_WITH(draw_on({.framebuffer = canvas.framebuffer, .size = odd_size, .region = Region()}),
                      mentions("region"));
    CHECK(host.take_complaints() == nothing);
    // The driver may remark on this one itself.
    CHECK_THROWS_WITH(draw_on({.framebuffer = host_framebuffer({}), .size = odd_size}),
                      mentions("incomplete"));
    CHECK(error_against([](int, int, int) { return ground; }) == 0);
}

} // namespace
} // namespace parallax::test
