// The host's textures, in whatever format and state they come.
#include "embedding/host.hpp"
#include "embedding/snapshot.hpp"
#include "support/catch.hpp"

#include <algorithm>
#include <functional>

namespace parallax::test {
namespace {

/// The share of samples that differ by more than a twentieth of a pixel.
double share_differing(const Image& a, const Image& b) {
    const std::span left = a.samples<float>();
    const std::span right = b.samples<float>();
    double count = 0;
    for (std::size_t i = 0; i < left.size(); ++i)
        count += left[i] != right[i] && !(std::abs(left[i] - right[i]) <= 0.05F);
    return count / static_cast<double>(left.size());
}

struct Variation {
    const char* name;
    /// Gets a texture with one level, and changes its state.
    std::function<void(GLuint)> apply;
};

const std::vector<Variation>& variations() {
    static const std::vector<Variation> all{
        {"no mipmaps, though the filter wants them", [](GLuint) {}},
        {"mipmaps", [](GLuint id) { glGenerateTextureMipmap(id); }},
        {"mipmaps and a level-of-detail bias",
         [](GLuint id) {
             glGenerateTextureMipmap(id);
             glTextureParameterf(id, GL_TEXTURE_MIN_LOD, 2);
             glTextureParameterf(id, GL_TEXTURE_LOD_BIAS, 3);
         }},
        {"nearest, with a border and comparison", [](GLuint id) {
             glTextureParameteri(id, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
             glTextureParameteri(id, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
             glTextureParameteri(id, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_BORDER);
             glTextureParameteri(id, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
         }}};
    return all;
}

TEST_CASE("any picture format, filter state or base level gives the same result") {
    HostContext host;
    Device device;
    FlowPipeline flow(device, FlowOptions(Preset::fast));
    StereoPipeline stereo(device, small_stereo_options());
    const Image first = scene(odd_size, 2, 3);
    const Image second = scene(odd_size, 0, 3);
    const Image expected_flow = flow.run(first, second).flow;
    const Image expected_disparity = stereo.run(first, second).disparity;
    REQUIRE(median_of(expected_flow) == Approx(-2).margin(0.3));
    REQUIRE(median_of(expected_disparity) == Approx(2).margin(0.5));

    const auto check = [&](GLenum format, int level, const Variation& variation, double tolerated_share) {
        CAPTURE(format, level, variation.name);
        const std::vector<TextureView> textures{
            host_texture(format, odd_size, first, level), host_texture(format, odd_size, second, level),
            host_texture(GL_RG32F, odd_size, {}, level), host_texture(GL_R32F, odd_size, {}, level)};
        for (const TextureView texture : textures)
            variation.apply(texture.id);
        const Snapshot before = take_snapshot(textures);
        flow.run(textures[0], textures[1], {textures[2]});
        stereo.run(textures[0], textures[1], {textures[3]});
        CHECK(share_differing(device.download(textures[2]), expected_flow) <= tolerated_share);
        CHECK(share_differing(device.download(textures[3]), expected_disparity) <= tolerated_share);
        CHECK(differences(before, take_snapshot(textures)) == nothing);
        CHECK(host.take_complaints() == nothing);
    };
    // Not every combination, because llvmpipe compiles the shaders anew for each.
    const Variation& untouched = variations().front();
    for (const GLenum format : {GL_R8, GL_R16, GL_RGB8, GL_SRGB8_ALPHA8, GL_RGBA32F})
        check(format, 0, untouched, 0);
    // This rounds the samples.
    check(GL_RGBA16F, 0, untouched, 0.02);
    for (const Variation& variation : variations())
        check(GL_RGBA8, 0, variation, 0);
    check(GL_RGBA8, 2, untouched, 0);
}

TEST_CASE("every sRGB format is read as its stored values") {
    const HostContext host(Profile::compatibility);
    Device device;
    Painter painter(device);
    const TextureView screen = host_texture(GL_RGBA8, odd_size);
    const Canvas canvas{.framebuffer = host_framebuffer(screen), .size = odd_size};
    // Read as linear light, this grey would be 58.
    constexpr std::uint8_t grey = 132;
    const auto check = [&](GLenum format, TextureView picture) {
        CAPTURE(format);
        painter.draw_picture(canvas, picture);
        const Image drawn = device.download(screen);
        for (int channel = 0; channel < 3; ++channel)
            CHECK(drawn.at<std::uint8_t>(1, 1, channel) == Approx(grey).margin(3));
    };
    const auto check_block = [&](GLenum format, const std::vector<GLubyte>& block) {
        GLuint id = 0;
        glCreateTextures(GL_TEXTURE_2D, 1, &id);
        glTextureStorage2D(id, 1, format, 4, 4);
        glCompressedTextureSubImage2D(id, 0, 0, 0, 4, 4, format, static_cast<GLsizei>(block.size()),
                                      block.data());
        check(format, {id});
    };

    Image flat(odd_size, 3, SampleType::u8);
    std::ranges::fill(flat.samples<std::uint8_t>(), grey);
    std::vector<GLenum> formats{GL_SRGB8, GL_SLUMINANCE8, GL_SLUMINANCE8_ALPHA8, GL_COMPRESSED_SRGB};
    if (epoxy_has_gl_extension("GL_EXT_texture_sRGB_R8"))
        formats.push_back(GL_SR8_EXT);
    if (epoxy_has_gl_extension("GL_EXT_texture_compression_s3tc"))
        formats.insert(formats.end(),
                       {GL_COMPRESSED_SRGB_S3TC_DXT1_EXT, GL_COMPRESSED_SRGB_ALPHA_S3TC_DXT5_EXT});
    for (const GLenum format : formats)
        check(format, host_texture(format, odd_size, flat));
    // Drivers need not encode these, so each is one block of a single colour.
    check_block(GL_COMPRESSED_SRGB8_ETC2, {0x80, 0x80, 0x80, 0x02, 0, 0, 0, 0});
    if (epoxy_has_gl_extension("GL_KHR_texture_compression_astc_ldr"))
        check_block(
            GL_COMPRESSED_SRGB8_ALPHA8_ASTC_4x4_KHR,
            {0xfc, 0xfd, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, grey, grey, grey, grey, grey, grey, 0xff, 0xff});
}

TEST_CASE("a texture that is no picture is refused by name, with no GL error") {
    HostContext host;
    Device device;
    FlowPipeline flow(device);
    const TextureView picture = host_texture(GL_R8, odd_size);
    const TextureView target = host_texture(GL_RG32F, odd_size);
    const auto texture = [](GLenum kind, GLenum format) {
        GLuint id = 0;
        glCreateTextures(kind, 1, &id);
        if (format != GL_NONE)
            glTextureStorage2D(id, 1, format, odd_size.width, odd_size.height);
        return TextureView{id};
    };
    for (const GLenum format : {GL_R8UI, GL_RGBA32I, GL_RG8, GL_DEPTH_COMPONENT32F, GL_DEPTH24_STENCIL8})
        CHECK_THROWS_WITH(flow.run(picture, texture(GL_TEXTURE_2D, format), {target}),
                          mentions("the second image must be grey, RGB or RGBA"));
    for (const GLenum kind :
         {GL_TEXTURE_RECTANGLE, GL_TEXTURE_2D_MULTISAMPLE, GL_TEXTURE_BUFFER, GL_TEXTURE_CUBE_MAP})
        CHECK_THROWS_WITH(flow.run(texture(kind, GL_NONE), picture, {target}),
                          mentions("must be a GL_TEXTURE_2D"));
    CHECK_THROWS_WITH(flow.run(texture(GL_TEXTURE_2D, GL_NONE), picture, {target}), mentions("no storage"));
    const TextureView beyond_its_levels = host_texture(GL_R8, odd_size);
    glTextureParameteri(beyond_its_levels.id, GL_TEXTURE_BASE_LEVEL, 500);
    CHECK_THROWS_WITH(flow.run(beyond_its_levels, picture, {target}), mentions("no storage"));
    CHECK_THROWS_WITH(flow.run({}, picture, {target}), mentions("not a texture"));
    CHECK(host.take_complaints() == nothing);
}

} // namespace
} // namespace parallax::test
