// The host's choice of shader subroutines, which OpenGL forgets at every glUseProgram.
#pragma once

#include <epoxy/gl.h>

#include <utility>
#include <vector>

namespace parallax::gl {

/// For each stage that has any, the subroutine at each location.
using SubroutineChoices = std::vector<std::pair<GLenum, std::vector<GLuint>>>;

/// Of the current program, or of the bound program pipeline if that is 0.
SubroutineChoices current_subroutines(GLuint current_program);

void choose_subroutines(const SubroutineChoices& choices);

} // namespace parallax::gl
