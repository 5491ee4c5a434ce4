// parallax in the window of a host that loads OpenGL with GLEW. Arguments: sdl or glfw; core or
// compatibility.
#include <parallax/draw.hpp>
#include <parallax/flow.hpp>
#include <parallax/headless.hpp>

#include <GL/glew.h>
#include <GLFW/glfw3.h>
#include <SDL.h>

#include <iostream>

namespace {

constexpr parallax::Size size{33, 27};

void expect(bool holds, const char* claim) {
    if (!holds)
        throw std::runtime_error(std::string("it is not so that ") + claim);
}

void open_with_sdl(bool core) {
    SDL_Init(SDL_INIT_VIDEO);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 4);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 5);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK,
                        core ? SDL_GL_CONTEXT_PROFILE_CORE : SDL_GL_CONTEXT_PROFILE_COMPATIBILITY);
    SDL_Window* window = SDL_CreateWindow("host", 0, 0, size.width, size.height, SDL_WINDOW_OPENGL);
    expect(window && SDL_GL_CreateContext(window), "SDL opens a window");
}

void open_with_glfw(bool core) {
    glfwInit();
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 4);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 5);
    glfwWindowHint(GLFW_OPENGL_PROFILE, core ? GLFW_OPENGL_CORE_PROFILE : GLFW_OPENGL_COMPAT_PROFILE);
    glfwWindowHint(GLFW_SAMPLES, 4);
    GLFWwindow* window = glfwCreateWindow(size.width, size.height, "host", nullptr, nullptr);
    expect(window, "GLFW opens a window");
    glfwMakeContextCurrent(window);
}

parallax::TextureView waves(float shift) {
    std::vector<float> levels;
    for (int y = 0; y < size.height; ++y)
        for (int x = 0; x < size.width; ++x)
            levels.push_back(0.5 + 0.2 * std::sin(0.4 * (static_cast<float>(x) - shift)) +
                             0.2 * std::sin(0.3 * y));
    GLuint texture = 0;
    glCreateTextures(GL_TEXTURE_2D, 1, &texture);
    glTextureStorage2D(texture, 1, GL_R8, size.width, size.height);
    glTextureSubImage2D(texture, 0, 0, 0, size.width, size.height, GL_RED, GL_FLOAT, levels.data());
    return {texture};
}

template <class Call>
std::string refusal_of(Call call) {
    try {
        call();
    } catch (const parallax::Error& error) {
        return error.what();
    }
    return "";
}

} // namespace

int main(int argc, char** argv) try {
    expect(argc == 3, "there are two arguments");
    const auto open = argv[1] == std::string_view("sdl") ? open_with_sdl : open_with_glfw;
    open(argv[2] == std::string_view("core"));
    expect(glewInit() == GLEW_OK, "GLEW loads");
    expect(refusal_of([] { const parallax::HeadlessContext context; }).starts_with("a GLX context"),
           "a second kind of context is refused");
    // These matter only where there are several samples a pixel.
    glEnable(GL_SAMPLE_COVERAGE);
    glSampleCoverage(0, GL_FALSE);
    glEnable(GL_SAMPLE_MASK);
    glSampleMaski(0, 0);

    parallax::Device device;
    const parallax::Texture flow = device.create_texture(size, 2, parallax::SampleType::f32);
    parallax::FlowPipeline(device, parallax::FlowOptions(parallax::Preset::fast))
        .run(waves(0), waves(-2), {flow});
    parallax::Painter(device).draw_flow({.size = size}, flow, 1);

    expect(std::abs(device.download(flow).at<float>(16, 13) + 2) < 0.3, "the flow is 2 px to the left");
    std::array<GLubyte, 4> colour{};
    glReadPixels(16, 13, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, colour.data());
    expect(colour[0] < 10 && colour[1] > 150 && colour[2] > 245, "the window shows that as sky blue");
    expect(glGetError() == GL_NO_ERROR, "there is no GL error");

    open(true);
    expect(refusal_of([&] { device.finish(); }).starts_with("another OpenGL context"),
           "a second window's context is told from the first");
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
