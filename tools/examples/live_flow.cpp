// An SDL2 application that renders a moving scene to a texture, and shows its flow beside it.
#include <parallax/draw.hpp>
#include <parallax/flow.hpp>

#include <SDL.h>
#include <epoxy/gl.h>

#include <iostream>

namespace {

constexpr parallax::Size size{480, 360};

// A mottled disc circles over a mottled ground, which slides right by two pixels a frame.
constexpr const char* scene_source = R"(#version 450 core
layout(location = 0) uniform float frame;
out vec4 colour;
float mottle(vec2 p) {
    return 0.5 + 0.25 * sin(0.11 * p.x + 2.0 * sin(0.07 * p.y)) + 0.2 * sin(0.23 * p.y + 2.0 * sin(0.17 * p.x));
}
void main() {
    vec2 on_disc = gl_FragCoord.xy - vec2(240, 180) - 80.0 * vec2(cos(0.06 * frame), sin(0.06 * frame));
    vec2 on_ground = gl_FragCoord.xy - vec2(2.0 * frame, 0);
    colour = length(on_disc) < 60.0 ? vec4(mottle(1.7 * on_disc.yx) * vec3(1.0, 0.7, 0.3), 1)
                                    : vec4(mottle(on_ground) * vec3(0.5, 0.8, 1.0), 1);
})";

constexpr const char* triangle_source = R"(#version 450 core
void main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1); })";

/// Sets all the state that the scene needs, once: parallax leaves it alone. Returns the scene's texture.
GLuint set_up_scene() {
    const GLuint program = glCreateProgram();
    for (const auto& [stage, source] :
         {std::pair{GL_VERTEX_SHADER, triangle_source}, std::pair{GL_FRAGMENT_SHADER, scene_source}}) {
        const GLuint shader = glCreateShader(stage);
        glShaderSource(shader, 1, &source, nullptr);
        glCompileShader(shader);
        glAttachShader(program, shader);
    }
    glLinkProgram(program);
    glUseProgram(program);

    GLuint vertices = 0;
    glCreateVertexArrays(1, &vertices);
    glBindVertexArray(vertices);

    GLuint texture = 0;
    glCreateTextures(GL_TEXTURE_2D, 1, &texture);
    glTextureStorage2D(texture, 1, GL_RGBA8, size.width, size.height);
    GLuint framebuffer = 0;
    glCreateFramebuffers(1, &framebuffer);
    glNamedFramebufferTexture(framebuffer, GL_COLOR_ATTACHMENT0, texture, 0);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
    glViewport(0, 0, size.width, size.height);
    return texture;
}

void show_flow(SDL_Window* window) {
    const parallax::TextureView scene{set_up_scene()};

    parallax::Device device;
    parallax::FlowPipeline pipeline(device, parallax::FlowOptions(parallax::Preset::fast));
    parallax::Painter painter(device);
    const parallax::Texture flow = device.create_texture(size, 2, parallax::SampleType::f32);
    const parallax::Canvas left{.size = size};
    const parallax::Canvas right{.x = size.width, .size = size};

    for (int frame = 0; !SDL_QuitRequested(); ++frame) {
        SDL_FlushEvents(SDL_FIRSTEVENT, SDL_LASTEVENT);
        glUniform1f(0, static_cast<float>(frame));
        glDrawArrays(GL_TRIANGLES, 0, 3);

        if (pipeline.push(scene, {flow})) {
            painter.draw_picture(left, scene);
            painter.draw_arrows(left, flow, {.scale = 4});
            painter.draw_flow(right, flow, 5);
            SDL_GL_SwapWindow(window);
        }
    }
}

} // namespace

int main(int, char**) try {
    SDL_Init(SDL_INIT_VIDEO);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 4);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 5);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_Window* window = SDL_CreateWindow("Live flow", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                                          2 * size.width, size.height, SDL_WINDOW_OPENGL);
    if (!window || !SDL_GL_CreateContext(window))
        throw std::runtime_error(SDL_GetError());
    SDL_GL_SetSwapInterval(1);
    show_flow(window);
    SDL_Quit();
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
