// Linked shader programs.
#pragma once

#include "gl/handle.hpp"

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace parallax::gl {

struct ShaderStage {
    GLenum type;
    std::string_view source;
};

/// A uniform or storage block that survived linking.
struct ProgramVariable {
    std::string name;
    /// The GLSL type, or GL_SHADER_STORAGE_BLOCK.
    GLenum type;
    /// The uniform's location, or the block's index.
    GLint location;
};

class Program {
public:
    /// Throws an Error with the description and the driver's log.
    Program(std::initializer_list<ShaderStage> stages, std::string_view description);

    GLuint id() const { return handle_.get(); }
    std::vector<ProgramVariable> variables() const;

    static void destroy(GLuint id) { glDeleteProgram(id); }

private:
    Handle<Program> handle_;
};

} // namespace parallax::gl
