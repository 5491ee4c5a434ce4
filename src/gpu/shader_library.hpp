// Compiles each variant of a shader once, and resolves its names once.
#pragma once

#include "gl/capabilities.hpp"
#include "gl/program.hpp"
#include "gpu/pass.hpp"
#include "gpu/shader_source.hpp"

#include <array>
#include <span>
#include <unordered_map>
#include <vector>

namespace parallax::gpu {

/// Something that a pass must give its shader.
struct Parameter {
    enum class Kind { value, sampler, image, storage };

    std::string name;
    std::uint64_t hash;
    Kind kind;
    GLenum type;
    /// A value's location, or the unit that a resource is bound to.
    GLint slot;
};

/// Gives each of the program's resources a unit, counting from 0 for each kind.
std::vector<Parameter> assign_parameters(const gl::Program& program);

struct Kernel {
    gl::Program program;
    std::vector<Parameter> parameters;
    Extent local_size;
};

class ShaderLibrary {
public:
    explicit ShaderLibrary(const gl::Capabilities& capabilities,
                           std::span<const ShaderFile> files = embedded_shaders())
        : capabilities_(capabilities), files_(files) {}

    const Kernel& kernel(Name shader, std::span<const Define> defines);

private:
    const gl::Capabilities& capabilities_;
    std::span<const ShaderFile> files_;
    std::unordered_map<std::uint64_t, Kernel> kernels_;
};

} // namespace parallax::gpu
