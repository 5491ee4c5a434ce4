#include "gl/program.hpp"

#include "core/fail.hpp"
#include "gl/memory_watch.hpp"
#include "gl/muted.hpp"

#include <algorithm>
#include <array>

namespace parallax::gl {
namespace {

struct Shader {
    static void destroy(GLuint id) { glDeleteShader(id); }
};

template <class GetLog>
[[noreturn]] void fail_with_log(std::string_view description, GLuint object, GetLog get_log) {
    std::string log(4096, '\0');
    GLsizei length = 0;
    get_log(object, static_cast<GLsizei>(log.size()), &length, log.data());
    log.resize(length);
    std::ranges::replace(log, '\n', ' ');
    fail(Error::Kind::internal, "the driver rejected ", description, ": ", log);
}

GLint resource_count(GLuint program, GLenum interface) {
    GLint count = 0;
    glGetProgramInterfaceiv(program, interface, GL_ACTIVE_RESOURCES, &count);
    return count;
}

std::string resource_name(GLuint program, GLenum interface, GLint index) {
    std::array<char, 128> name{};
    glGetProgramResourceName(program, interface, index, name.size(), nullptr, name.data());
    return name.data();
}

} // namespace

Program::Program(std::initializer_list<ShaderStage> stages, std::string_view description)
    : handle_(glCreateProgram()) {
    MemoryWatch watch;
    const Muted remarks(GL_DEBUG_SOURCE_SHADER_COMPILER, "parallax compiles a shader");
    GLint succeeded = 0;
    for (const ShaderStage& stage : stages) {
        const Handle<Shader> shader(glCreateShader(stage.type));
        const char* text = stage.source.data();
        const auto length = static_cast<GLint>(stage.source.size());
        glShaderSource(shader.get(), 1, &text, &length);
        glCompileShader(shader.get());
        glGetShaderiv(shader.get(), GL_COMPILE_STATUS, &succeeded);
        watch.require_room_for("a shader");
        if (!succeeded)
            fail_with_log(description, shader.get(), glGetShaderInfoLog);
        glAttachShader(id(), shader.get());
    }
    glLinkProgram(id());
    glGetProgramiv(id(), GL_LINK_STATUS, &succeeded);
    watch.require_room_for("a shader");
    if (!succeeded)
        fail_with_log(description, id(), glGetProgramInfoLog);
}

std::vector<ProgramVariable> Program::variables() const {
    std::vector<ProgramVariable> result;
    for (GLint index = 0; index < resource_count(id(), GL_UNIFORM); ++index) {
        constexpr std::array<GLenum, 2> properties{GL_TYPE, GL_LOCATION};
        std::array<GLint, 2> values{};
        glGetProgramResourceiv(id(), GL_UNIFORM, index, 2, properties.data(), 2, nullptr, values.data());
        const auto [type, location] = values;
        if (location >= 0)
            result.push_back({resource_name(id(), GL_UNIFORM, index), static_cast<GLenum>(type), location});
    }
    for (GLint index = 0; index < resource_count(id(), GL_SHADER_STORAGE_BLOCK); ++index)
        result.push_back(
            {resource_name(id(), GL_SHADER_STORAGE_BLOCK, index), GL_SHADER_STORAGE_BLOCK, index});
    return result;
}

} // namespace parallax::gl
