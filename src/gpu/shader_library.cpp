#include "gpu/shader_library.hpp"

#include "core/fail.hpp"

#include <algorithm>

namespace parallax::gpu {
namespace {

Parameter::Kind kind_of(GLenum type) {
    switch (type) {
    case GL_SHADER_STORAGE_BLOCK:
        return Parameter::Kind::storage;
    case GL_SAMPLER_2D:
    case GL_SAMPLER_2D_ARRAY:
    case GL_INT_SAMPLER_2D:
    case GL_INT_SAMPLER_2D_ARRAY:
    case GL_UNSIGNED_INT_SAMPLER_2D:
    case GL_UNSIGNED_INT_SAMPLER_2D_ARRAY:
        return Parameter::Kind::sampler;
    default:
        return type >= GL_IMAGE_1D && type <= GL_UNSIGNED_INT_IMAGE_2D_MULTISAMPLE_ARRAY
                   ? Parameter::Kind::image
                   : Parameter::Kind::value;
    }
}

// Drivers allow more, so a kernel that needs more would fail only on someone else's.
void require_guaranteed_units(Name shader, std::span<const Parameter> parameters) {
    constexpr int guaranteed_samplers = 16;
    constexpr int guaranteed_images_and_storage_blocks = 8;
    const auto count = [&](Parameter::Kind kind) {
        return std::ranges::count(parameters, kind, &Parameter::kind);
    };
    if (count(Parameter::Kind::image) + count(Parameter::Kind::storage) >
        guaranteed_images_and_storage_blocks)
        fail(Error::Kind::internal, shader.text,
             " has more images and storage blocks than OpenGL guarantees");
    if (count(Parameter::Kind::sampler) > guaranteed_samplers)
        fail(Error::Kind::internal, shader.text, " has more samplers than OpenGL guarantees");
}

std::uint64_t variant_key(Name shader, std::span<const Define> defines) {
    std::uint64_t key = shader.hash;
    for (const Define& define : defines) {
        key = (key ^ define.name.hash ^ static_cast<std::uint32_t>(define.value)) * 0x9e3779b97f4a7c15;
        key ^= key >> 32;
    }
    return key;
}

} // namespace

std::vector<Parameter> assign_parameters(const gl::Program& program) {
    std::vector<Parameter> parameters;
    std::array<GLint, 4> units_of_kind{};
    for (const gl::ProgramVariable& variable : program.variables()) {
        const Parameter::Kind kind = kind_of(variable.type);
        const GLint slot =
            kind == Parameter::Kind::value ? variable.location : units_of_kind[static_cast<int>(kind)]++;
        if (kind == Parameter::Kind::storage)
            glShaderStorageBlockBinding(program.id(), variable.location, slot);
        else if (kind != Parameter::Kind::value)
            glProgramUniform1i(program.id(), variable.location, slot);
        parameters.push_back({variable.name, hash_text(variable.name), kind, variable.type, slot});
    }
    return parameters;
}

const Kernel& ShaderLibrary::kernel(Name shader, std::span<const Define> defines) {
    const std::uint64_t key = variant_key(shader, defines);
    if (const auto known = kernels_.find(key); known != kernels_.end())
        return known->second;

    const ShaderSource source = expand_shader(shader.text, defines, capabilities_, files_);
    gl::Program program({{GL_COMPUTE_SHADER, source.text}}, concat(shader.text, " (", source.legend, ")"));
    std::vector<Parameter> parameters = assign_parameters(program);
    require_guaranteed_units(shader, parameters);
    std::array<GLint, 3> local{};
    glGetProgramiv(program.id(), GL_COMPUTE_WORK_GROUP_SIZE, local.data());
    Kernel built{std::move(program), std::move(parameters), {local[0], local[1], local[2]}};
    return kernels_.emplace(key, std::move(built)).first->second;
}

} // namespace parallax::gpu
