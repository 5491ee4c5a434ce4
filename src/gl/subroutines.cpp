#include "gl/subroutines.hpp"

#include "gl/capabilities.hpp"

#include <array>

namespace parallax::gl {
namespace {

constexpr std::array<std::pair<GLenum, GLenum>, 6> stages{
    {{GL_VERTEX_SHADER, GL_VERTEX_SUBROUTINE_UNIFORM},
     {GL_TESS_CONTROL_SHADER, GL_TESS_CONTROL_SUBROUTINE_UNIFORM},
     {GL_TESS_EVALUATION_SHADER, GL_TESS_EVALUATION_SUBROUTINE_UNIFORM},
     {GL_GEOMETRY_SHADER, GL_GEOMETRY_SUBROUTINE_UNIFORM},
     {GL_FRAGMENT_SHADER, GL_FRAGMENT_SUBROUTINE_UNIFORM},
     {GL_COMPUTE_SHADER, GL_COMPUTE_SUBROUTINE_UNIFORM}}};

} // namespace

SubroutineChoices current_subroutines(GLuint current_program) {
    SubroutineChoices choices;
    const GLuint pipeline = current_program == 0 ? get_integer(GL_PROGRAM_PIPELINE_BINDING) : 0;
    for (const auto& [stage, interface] : stages) {
        auto program = static_cast<GLint>(current_program);
        if (pipeline != 0)
            glGetProgramPipelineiv(pipeline, stage, &program);
        // Asked first, because Mesa raises an error for the locations of a stage that is absent.
        GLint uniforms = 0;
        if (program != 0)
            glGetProgramInterfaceiv(program, interface, GL_ACTIVE_RESOURCES, &uniforms);
        if (uniforms == 0)
            continue;
        GLint locations = 0;
        glGetProgramStageiv(program, stage, GL_ACTIVE_SUBROUTINE_UNIFORM_LOCATIONS, &locations);
        std::vector<GLuint>& indices = choices.emplace_back(stage, std::vector<GLuint>(locations)).second;
        for (GLint location = 0; location < locations; ++location)
            glGetUniformSubroutineuiv(stage, location, &indices[location]);
    }
    return choices;
}

void choose_subroutines(const SubroutineChoices& choices) {
    for (const auto& [stage, indices] : choices)
        glUniformSubroutinesuiv(stage, static_cast<GLsizei>(indices.size()), indices.data());
}

} // namespace parallax::gl
