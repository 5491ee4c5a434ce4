#include "embedding/host.hpp"

#include <algorithm>
#include <utility>

namespace parallax::test {
namespace {

void GLAPIENTRY note_complaint(GLenum, GLenum type, GLuint, GLenum severity, GLsizei, const GLchar* message,
                               const void* complaints) {
    // Hints about speed, and NVIDIA's remarks on where it keeps a buffer or that it gave the host's
    // renderbuffer storage, say nothing about correctness.
    const bool is_remark =
        std::string_view(message).starts_with("Framebuffer detailed info: The driver allocated");
    if (severity != GL_DEBUG_SEVERITY_NOTIFICATION && type != GL_DEBUG_TYPE_PERFORMANCE && !is_remark)
        *static_cast<std::string*>(const_cast<void*>(complaints)) += std::string(message) + '\n';
}

} // namespace

HostContext::HostContext(Profile profile) : NativeContext(profile) {
    make_current();
    glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
    glDebugMessageCallback(note_complaint, &complaints_);
    glDebugMessageControl(GL_DONT_CARE, GL_DONT_CARE, GL_DONT_CARE, 0, nullptr, GL_TRUE);
}

std::string HostContext::take_complaints() {
    if (const GLenum error = glGetError())
        complaints_ += "glGetError gave " + std::to_string(error) + '\n';
    return std::exchange(complaints_, {});
}

Image scene(Size size, float shift, int channels) {
    Image image(size, channels, SampleType::u8);
    for (int y = 0; y < size.height; ++y)
        for (int x = 0; x < size.width; ++x) {
            const float u = static_cast<float>(x) - shift;
            const auto v = static_cast<float>(y);
            const float level = 128 + 50 * std::sin(0.31F * u + 0.17F * v) +
                                40 * std::sin(0.13F * u - 0.47F * v) +
                                30 * std::sin(0.83F * u + 2 * std::sin(0.7F * v));
            std::fill_n(&image.at<std::uint8_t>(x, y), channels, static_cast<std::uint8_t>(level));
        }
    return image;
}

TextureView host_texture(GLenum format, Size size, const Image& pixels, int level) {
    GLuint id = 0;
    glGenTextures(1, &id);
    glBindTexture(GL_TEXTURE_2D, id);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    glTexImage2D(GL_TEXTURE_2D, level, static_cast<GLint>(format), size.width, size.height, 0,
                 pixels.channels() == 3 ? GL_RGB : GL_RED, GL_UNSIGNED_BYTE,
                 pixels.empty() ? nullptr : pixels.bytes().data());
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_BASE_LEVEL, level);
    glBindTexture(GL_TEXTURE_2D, 0);
    return {id};
}

GLuint host_framebuffer(TextureView colour) {
    GLuint id = 0;
    glCreateFramebuffers(1, &id);
    glNamedFramebufferTexture(id, GL_COLOR_ATTACHMENT0, colour.id, 0);
    return id;
}

float median_of(const Image& values, int channel) {
    std::vector<float> inner;
    for (int y = values.height() / 4; y < values.height() * 3 / 4; ++y)
        for (int x = values.width() / 4; x < values.width() * 3 / 4; ++x)
            inner.push_back(values.at<float>(x, y, channel));
    std::sort(inner.begin(), inner.end());
    return inner.at(inner.size() / 2);
}

StereoOptions small_stereo_options() {
    StereoOptions options(Preset::fast);
    options.range = {0, 16};
    return options;
}

} // namespace parallax::test
