#include "embedding/snapshot.hpp"

#include "gl/capabilities.hpp"

#include <array>
#include <sstream>

namespace parallax::test {
namespace {

struct Queries {
    /// With commas between.
    const char* names;
    std::vector<GLenum> values;
};
#define NAMED(...)                                                                                           \
    Queries {                                                                                                \
#__VA_ARGS__, {                                                                                      \
            __VA_ARGS__                                                                                      \
        }                                                                                                    \
    }

/// `get(query, values)` fills in up to four values.
template <class Get>
void record(Snapshot& snapshot, const Queries& queries, const std::string& subject, Get get) {
    std::istringstream names(queries.names);
    for (const GLenum query : queries.values) {
        std::string name;
        std::getline(names >> std::ws, name, ',');
        std::array<double, 4> values{};
        get(query, values.data());
        snapshot[name + subject].assign(values.begin(), values.end());
    }
}

void record_indexed(Snapshot& snapshot, GLenum count, const Queries& queries) {
    for (int index = gl::get_integer(count); index-- > 0;)
        record(snapshot, queries, ' ' + std::to_string(index), [&](GLenum query, double* values) {
            std::array<GLint, 4> integers{};
            if (query == GL_BLEND || query == GL_SCISSOR_TEST)
                values[0] = glIsEnabledi(query, index);
            else if (query == GL_VIEWPORT || query == GL_DEPTH_RANGE)
                glGetDoublei_v(query, index, values);
            else {
                glGetIntegeri_v(query, index, integers.data());
                std::copy(integers.begin(), integers.end(), values);
            }
        });
}

void record_texture_units(Snapshot& snapshot) {
    const GLint active = gl::get_integer(GL_ACTIVE_TEXTURE);
    for (int unit = 0; unit < 32; ++unit) {
        glActiveTexture(GL_TEXTURE0 + unit);
        record(snapshot,
               NAMED(GL_SAMPLER_BINDING, GL_TEXTURE_BINDING_1D, GL_TEXTURE_BINDING_1D_ARRAY,
                     GL_TEXTURE_BINDING_2D, GL_TEXTURE_BINDING_2D_ARRAY, GL_TEXTURE_BINDING_2D_MULTISAMPLE,
                     GL_TEXTURE_BINDING_2D_MULTISAMPLE_ARRAY, GL_TEXTURE_BINDING_3D,
                     GL_TEXTURE_BINDING_BUFFER, GL_TEXTURE_BINDING_CUBE_MAP,
                     GL_TEXTURE_BINDING_CUBE_MAP_ARRAY, GL_TEXTURE_BINDING_RECTANGLE),
               ' ' + std::to_string(unit), glGetDoublev);
    }
    glActiveTexture(active);
}

void record_parameters(Snapshot& snapshot, GLuint texture) {
    record(snapshot,
           NAMED(GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER, GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T,
                 GL_TEXTURE_BASE_LEVEL, GL_TEXTURE_MAX_LEVEL, GL_TEXTURE_MIN_LOD, GL_TEXTURE_MAX_LOD,
                 GL_TEXTURE_LOD_BIAS, GL_TEXTURE_COMPARE_MODE, GL_TEXTURE_SWIZZLE_R, GL_TEXTURE_SWIZZLE_G,
                 GL_TEXTURE_SWIZZLE_B, GL_TEXTURE_SWIZZLE_A, GL_TEXTURE_IMMUTABLE_FORMAT),
           " of texture " + std::to_string(texture), [&](GLenum query, double* values) {
               GLfloat value = 0;
               glGetTextureParameterfv(texture, query, &value);
               *values = value;
           });
}

void record_subroutines(Snapshot& snapshot) {
    const GLuint program = gl::get_integer(GL_CURRENT_PROGRAM);
    GLint count = 0;
    if (program != 0)
        glGetProgramStageiv(program, GL_VERTEX_SHADER, GL_ACTIVE_SUBROUTINE_UNIFORM_LOCATIONS, &count);
    for (int location = 0; location < count; ++location) {
        GLuint index = 0;
        glGetUniformSubroutineuiv(GL_VERTEX_SHADER, location, &index);
        snapshot["vertex subroutines"].push_back(index);
    }
}

} // namespace

Snapshot take_snapshot(const std::vector<TextureView>& textures) {
    Snapshot snapshot;
    if (epoxy_has_gl_extension("GL_MESA_pack_invert"))
        snapshot["GL_PACK_INVERT_MESA"].push_back(gl::get_integer(GL_PACK_INVERT_MESA));
    record(snapshot,
           NAMED(GL_CURRENT_PROGRAM, GL_PROGRAM_PIPELINE_BINDING, GL_VERTEX_ARRAY_BINDING, GL_ACTIVE_TEXTURE,
                 GL_DRAW_FRAMEBUFFER_BINDING, GL_READ_FRAMEBUFFER_BINDING, GL_RENDERBUFFER_BINDING,
                 GL_DRAW_BUFFER, GL_READ_BUFFER, GL_ARRAY_BUFFER_BINDING, GL_ELEMENT_ARRAY_BUFFER_BINDING,
                 GL_COPY_READ_BUFFER_BINDING, GL_COPY_WRITE_BUFFER_BINDING,
                 GL_DISPATCH_INDIRECT_BUFFER_BINDING, GL_DRAW_INDIRECT_BUFFER_BINDING,
                 GL_PIXEL_PACK_BUFFER_BINDING, GL_PIXEL_UNPACK_BUFFER_BINDING, GL_QUERY_BUFFER_BINDING,
                 GL_TEXTURE_BUFFER_BINDING, GL_UNIFORM_BUFFER_BINDING, GL_SHADER_STORAGE_BUFFER_BINDING,
                 GL_ATOMIC_COUNTER_BUFFER_BINDING, GL_TRANSFORM_FEEDBACK_BUFFER_BINDING,
                 GL_TRANSFORM_FEEDBACK_BINDING, GL_TRANSFORM_FEEDBACK_ACTIVE, GL_TRANSFORM_FEEDBACK_PAUSED,
                 GL_PACK_ALIGNMENT, GL_PACK_ROW_LENGTH, GL_PACK_IMAGE_HEIGHT, GL_PACK_SKIP_PIXELS,
                 GL_PACK_SKIP_ROWS, GL_PACK_SKIP_IMAGES, GL_PACK_SWAP_BYTES, GL_PACK_LSB_FIRST,
                 GL_UNPACK_ALIGNMENT, GL_UNPACK_ROW_LENGTH, GL_UNPACK_IMAGE_HEIGHT, GL_UNPACK_SKIP_PIXELS,
                 GL_UNPACK_SKIP_ROWS, GL_UNPACK_SKIP_IMAGES, GL_UNPACK_SWAP_BYTES, GL_UNPACK_LSB_FIRST,
                 GL_CLAMP_READ_COLOR, GL_RASTERIZER_DISCARD, GL_CULL_FACE, GL_CULL_FACE_MODE, GL_FRONT_FACE,
                 GL_POLYGON_MODE, GL_POLYGON_SMOOTH, GL_POLYGON_OFFSET_FILL, GL_POLYGON_OFFSET_FACTOR,
                 GL_POLYGON_OFFSET_UNITS, GL_LINE_WIDTH, GL_LINE_SMOOTH, GL_POINT_SIZE, GL_PROGRAM_POINT_SIZE,
                 GL_PRIMITIVE_RESTART, GL_PRIMITIVE_RESTART_INDEX, GL_PROVOKING_VERTEX, GL_CLIP_ORIGIN,
                 GL_CLIP_DEPTH_MODE, GL_CLIP_DISTANCE0, GL_CLIP_DISTANCE1, GL_CLIP_DISTANCE2,
                 GL_CLIP_DISTANCE3, GL_CLIP_DISTANCE4, GL_CLIP_DISTANCE5, GL_CLIP_DISTANCE6,
                 GL_CLIP_DISTANCE7, GL_DEPTH_CLAMP, GL_DEPTH_TEST, GL_DEPTH_FUNC, GL_DEPTH_WRITEMASK,
                 GL_DEPTH_CLEAR_VALUE, GL_STENCIL_TEST, GL_STENCIL_FUNC, GL_STENCIL_REF, GL_STENCIL_WRITEMASK,
                 GL_STENCIL_BACK_FUNC, GL_MULTISAMPLE, GL_SAMPLE_ALPHA_TO_COVERAGE, GL_SAMPLE_ALPHA_TO_ONE,
                 GL_SAMPLE_COVERAGE, GL_SAMPLE_COVERAGE_VALUE, GL_SAMPLE_MASK, GL_SAMPLE_SHADING,
                 GL_BLEND_COLOR, GL_COLOR_LOGIC_OP, GL_LOGIC_OP_MODE, GL_DITHER, GL_FRAMEBUFFER_SRGB,
                 GL_COLOR_CLEAR_VALUE, GL_TEXTURE_CUBE_MAP_SEAMLESS, GL_DEBUG_OUTPUT,
                 GL_DEBUG_OUTPUT_SYNCHRONOUS, GL_DEBUG_GROUP_STACK_DEPTH),
           "", glGetDoublev);
    if (gl::is_compatibility_profile())
        record(snapshot,
               NAMED(GL_ALPHA_TEST, GL_POLYGON_STIPPLE, GL_LIGHTING, GL_FOG, GL_MAP_COLOR,
                     GL_CLAMP_FRAGMENT_COLOR, GL_RED_SCALE, GL_RED_BIAS, GL_GREEN_SCALE, GL_GREEN_BIAS,
                     GL_BLUE_SCALE, GL_BLUE_BIAS, GL_ALPHA_SCALE, GL_ALPHA_BIAS),
               "", glGetDoublev);
    record(snapshot, NAMED(GL_TIME_ELAPSED, GL_SAMPLES_PASSED), " query", [](GLenum target, double* values) {
        GLint query = 0;
        glGetQueryiv(target, GL_CURRENT_QUERY, &query);
        *values = query;
    });
    record_indexed(snapshot, GL_MAX_VIEWPORTS,
                   NAMED(GL_VIEWPORT, GL_DEPTH_RANGE, GL_SCISSOR_TEST, GL_SCISSOR_BOX));
    record_indexed(snapshot, GL_MAX_DRAW_BUFFERS,
                   NAMED(GL_BLEND, GL_BLEND_SRC_RGB, GL_BLEND_DST_RGB, GL_BLEND_SRC_ALPHA, GL_BLEND_DST_ALPHA,
                         GL_BLEND_EQUATION_RGB, GL_BLEND_EQUATION_ALPHA, GL_COLOR_WRITEMASK));
    record_indexed(snapshot, GL_MAX_IMAGE_UNITS,
                   NAMED(GL_IMAGE_BINDING_NAME, GL_IMAGE_BINDING_LEVEL, GL_IMAGE_BINDING_LAYERED,
                         GL_IMAGE_BINDING_LAYER, GL_IMAGE_BINDING_ACCESS, GL_IMAGE_BINDING_FORMAT));
    record_indexed(snapshot, GL_MAX_SHADER_STORAGE_BUFFER_BINDINGS,
                   NAMED(GL_SHADER_STORAGE_BUFFER_BINDING, GL_SHADER_STORAGE_BUFFER_START,
                         GL_SHADER_STORAGE_BUFFER_SIZE));
    record_indexed(snapshot, GL_MAX_UNIFORM_BUFFER_BINDINGS,
                   NAMED(GL_UNIFORM_BUFFER_BINDING, GL_UNIFORM_BUFFER_START, GL_UNIFORM_BUFFER_SIZE));
    record_indexed(snapshot, GL_MAX_ATOMIC_COUNTER_BUFFER_BINDINGS,
                   NAMED(GL_ATOMIC_COUNTER_BUFFER_BINDING, GL_ATOMIC_COUNTER_BUFFER_START,
                         GL_ATOMIC_COUNTER_BUFFER_SIZE));
    record_texture_units(snapshot);
    record_subroutines(snapshot);
    for (const TextureView texture : textures)
        record_parameters(snapshot, texture.id);
    return snapshot;
}

std::string differences(const Snapshot& before, const Snapshot& after) {
    std::ostringstream text;
    for (const auto& [name, values] : before)
        for (std::size_t i = 0; i < values.size(); ++i)
            if (const double now = after.at(name).at(i); now != values[i])
                text << name << ": " << values[i] << " became " << now << '\n';
    return text.str();
}

} // namespace parallax::test
