// The description of one compute pass. Building it allocates nothing and hashes nothing at run time.
#pragma once

#include "gl/buffer.hpp"
#include "gl/texture.hpp"

#include <glm/vec2.hpp>
#include <glm/vec4.hpp>

#include <cstdint>
#include <initializer_list>
#include <span>
#include <string_view>
#include <variant>

namespace parallax::gpu {

/// FNV-1a.
constexpr std::uint64_t hash_text(std::string_view text) {
    std::uint64_t hash = 0xcbf29ce484222325;
    for (const char letter : text)
        hash = (hash ^ static_cast<unsigned char>(letter)) * 0x100000001b3;
    return hash;
}

/// A string literal, hashed by the compiler.
struct Name {
    consteval Name(const char* literal) : text(literal), hash(hash_text(literal)) {}

    const char* text;
    std::uint64_t hash;
};

/// Structure: each set of values compiles to its own program.
struct Define {
    Name name;
    int value;
};

/// A tunable. The C++ type must match the GLSL type; a Size is an ivec2.
struct Uniform {
    Name name;
    std::variant<bool, int, unsigned, float, Size, glm::ivec2, glm::ivec4, glm::vec2, glm::vec4> value;
};

/// A texture or buffer under its GLSL name (a storage block's is the block's). The shader's declaration
/// decides between sampler and image, and needs no `binding`.
struct Resource {
    Name name;
    GLenum access;
    std::variant<gl::TextureRef, gl::BufferRef> object;
    bool bilinear = false;
};

template <class Ref>
Resource reads(Name name, const Ref& object) {
    return {name, GL_READ_ONLY, object};
}

template <class Ref>
Resource writes(Name name, const Ref& object) {
    return {name, GL_WRITE_ONLY, object};
}

template <class Ref>
Resource updates(Name name, const Ref& object) {
    return {name, GL_READ_WRITE, object};
}

/// Reads through a bilinear sampler that clamps to the edge.
inline Resource samples(Name name, const gl::TextureRef& texture) {
    return {name, GL_READ_ONLY, texture, true};
}

/// The work items of a pass.
struct Extent {
    Extent(int width, int height = 1, int depth = 1) : x(width), y(height), z(depth) {}
    Extent(Size size, int depth = 1) : x(size.width), y(size.height), z(depth) {}

    int x, y, z;
};

/// What a scattered texture read counts as, in Pass::operations.
inline constexpr int operations_per_tap = 30;

/// Write it inside the call to Dispatcher::dispatch: the lists live only that long. What this variant of the
/// shader does not use is ignored, and may be empty; what it uses and does not get is an error.
struct Pass {
    /// Its name in the timing tree.
    const char* label;
    /// A path under shaders/.
    Name shader;
    std::initializer_list<Define> defines;
    std::initializer_list<Resource> resources;
    std::initializer_list<Uniform> uniforms;
    /// Sets of uniforms that belong to the shader's includes, and so to several passes.
    std::initializer_list<std::span<const Uniform>> included_uniforms;
    Extent extent;
    /// The items that one workgroup covers, if not one for each invocation.
    Extent tile{0};
    /// Roughly, for each item, if options can make the pass long. Its shader must then use gpu/slice.glsl.
    int operations = 0;
};

} // namespace parallax::gpu
