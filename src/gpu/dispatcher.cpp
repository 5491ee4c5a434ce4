#include "gpu/dispatcher.hpp"

#include "core/arithmetic.hpp"
#include "core/fail.hpp"
#include "gl/framebuffer.hpp"
#include "gl/memory_watch.hpp"

#include <algorithm>
#include <cmath>

namespace parallax::gpu {
namespace {

constexpr Name slice_uniform = "first_group_row";

Context& ready_for_dispatch(Context& context) {
    gl::require_usable_context();
    return context;
}

int slice_count(const Pass& pass, double operations_per_dispatch) {
    const double items = static_cast<double>(pass.extent.x) * pass.extent.y * pass.extent.z;
    const double slices = std::ceil(items * pass.operations / operations_per_dispatch);
    return static_cast<int>(std::clamp<double>(slices, 1, max_groups_per_axis));
}

template <class Argument>
const Argument& find_argument(const Pass& pass, const Parameter& parameter, std::span<const Argument> own,
                              std::initializer_list<std::span<const Argument>> included = {}) {
    for (const Argument& argument : own)
        if (argument.name.hash == parameter.hash)
            return argument;
    for (const std::span<const Argument> set : included)
        for (const Argument& argument : set)
            if (argument.name.hash == parameter.hash)
                return argument;
    fail(Error::Kind::internal, pass.shader.text, " was not given its ", parameter.name);
}

struct UniformSetter {
    const Parameter& parameter;

    GLint location(GLenum given_type) const {
        if (parameter.type != given_type)
            fail(Error::Kind::internal, "the uniform ", parameter.name, " was given a value of another type");
        return parameter.slot;
    }
    void operator()(bool v) const { glUniform1i(location(GL_BOOL), v); }
    void operator()(int v) const { glUniform1i(location(GL_INT), v); }
    void operator()(unsigned v) const { glUniform1ui(location(GL_UNSIGNED_INT), v); }
    void operator()(float v) const { glUniform1f(location(GL_FLOAT), v); }
    void operator()(Size v) const { glUniform2i(location(GL_INT_VEC2), v.width, v.height); }
    void operator()(glm::ivec2 v) const { glUniform2i(location(GL_INT_VEC2), v.x, v.y); }
    void operator()(glm::ivec4 v) const { glUniform4i(location(GL_INT_VEC4), v.x, v.y, v.z, v.w); }
    void operator()(glm::vec2 v) const { glUniform2f(location(GL_FLOAT_VEC2), v.x, v.y); }
    void operator()(glm::vec4 v) const { glUniform4f(location(GL_FLOAT_VEC4), v.x, v.y, v.z, v.w); }
};

template <class Ref>
const Ref& object_of(const Resource& resource) {
    const Ref* object = std::get_if<Ref>(&resource.object);
    if (!object || !*object)
        fail(Error::Kind::internal, "the resource ", resource.name.text, " is empty or of another kind");
    return *object;
}

} // namespace

Dispatcher::Dispatcher(Context& context, Pool& pool, const Label& run)
    : context_(ready_for_dispatch(context)), pool_(pool), run_scope_(context.timer, run) {
    pool.set_poisoning(context.poison_scratch);
}

Dispatcher::~Dispatcher() {
    glMemoryBarrier(GL_ALL_BARRIER_BITS);
}

void Dispatcher::dispatch(const Pass& pass) {
    const Kernel& kernel = context_.shaders.kernel(pass.shader, pass.defines);
    const Extent tile = pass.tile.x > 0 ? pass.tile : kernel.local_size;
    const Extent groups{ceil_div(pass.extent.x, tile.x), ceil_div(pass.extent.y, tile.y),
                        ceil_div(pass.extent.z, tile.z)};
    if (std::max({groups.x, groups.y, groups.z}) > max_groups_per_axis)
        fail(Error::Kind::internal, pass.shader.text, " needs more workgroups than OpenGL guarantees");

    const auto takes_slices = [](const Parameter& parameter) { return parameter.hash == slice_uniform.hash; };
    if (pass.operations > 0 && std::ranges::none_of(kernel.parameters, takes_slices))
        fail(Error::Kind::internal, pass.shader.text,
             " may be cut into slices, but does not use work_group()");

    gl::MemoryWatch watch(has_allocated());
    const int rows = ceil_div(groups.y, slice_count(pass, context_.operations_per_dispatch));
    for (int first_row = 0; first_row < groups.y; first_row += rows) {
        // A watchdog times what was submitted together.
        if (rows < groups.y)
            glFlush();
        const Timer::Scope timed = scope({pass.label});
        prepare(pass, kernel, first_row);
        glDispatchCompute(groups.x, std::min(rows, groups.y - first_row), groups.z);
    }
    watch.require_room_for("what a pass reads and writes");
}

void Dispatcher::prepare(const Pass& pass, const Kernel& kernel, int first_group_row) {
    bindings_.use_program(kernel.program.id());
    std::array<Use, max_resources> uses{};
    std::size_t use_count = 0;
    for (const Parameter& parameter : kernel.parameters) {
        if (parameter.hash == slice_uniform.hash)
            UniformSetter{parameter}(first_group_row);
        else if (parameter.kind == Parameter::Kind::value)
            std::visit(UniformSetter{parameter},
                       find_argument<Uniform>(pass, parameter, pass.uniforms, pass.included_uniforms).value);
        else
            uses.at(use_count++) = bind(parameter, find_argument<Resource>(pass, parameter, pass.resources));
    }
    synchronise({uses.data(), use_count});
}

void Dispatcher::copy(const gl::TextureRef& source, const gl::TextureRef& target) {
    // Unlike image stores and glCopyImageSubData, this route does not care about the target's filter state.
    gl::MemoryWatch watch(has_allocated());
    const Timer::Scope timed = scope({"copy"});
    glMemoryBarrier(GL_FRAMEBUFFER_BARRIER_BIT | GL_TEXTURE_UPDATE_BARRIER_BIT);
    const gl::Framebuffer framebuffer(source);
    bindings_.bind_read_framebuffer(framebuffer.id());
    const gl::PixelTransferGuard unchanged_values;
    glCopyTextureSubImage2D(target.id, target.level, 0, 0, 0, 0, source.size.width, source.size.height);
    watch.require_room_for("a ", target.size, " result");
}

Dispatcher::Use Dispatcher::bind(const Parameter& parameter, const Resource& resource) {
    const bool written = resource.access != GL_READ_ONLY;
    if (parameter.kind == Parameter::Kind::storage) {
        const auto& buffer = object_of<gl::BufferRef>(resource);
        // Some drivers accept more than they report, which would hide the fault.
        if (buffer.bytes > context_.capabilities.max_storage_block_bytes)
            fail(Error::Kind::internal, parameter.name, " is larger than a storage block may be");
        bindings_.bind_storage(parameter.slot, buffer);
        return {buffer.id, true, written};
    }
    const auto& texture = object_of<gl::TextureRef>(resource);
    if (parameter.kind == Parameter::Kind::image)
        bindings_.bind_image(parameter.slot, texture, resource.access);
    else
        bindings_.bind_texture(parameter.slot, texture,
                               resource.bilinear ? context_.bilinear : context_.nearest);
    return {texture.id, false, written};
}

// Passes that share nothing but reads get no barrier between them, and may overlap on the GPU.
void Dispatcher::synchronise(std::span<const Use> uses) {
    bool needs_barrier = unsynchronised_count_ + uses.size() > unsynchronised_.size();
    for (const Use& earlier : std::span(unsynchronised_.data(), unsynchronised_count_))
        for (const Use& use : uses)
            needs_barrier |= use.id == earlier.id && use.is_buffer == earlier.is_buffer &&
                             (use.written || earlier.written);
    if (needs_barrier) {
        glMemoryBarrier(GL_TEXTURE_FETCH_BARRIER_BIT | GL_SHADER_IMAGE_ACCESS_BARRIER_BIT |
                        GL_SHADER_STORAGE_BARRIER_BIT);
        unsynchronised_count_ = 0;
    }
    for (const Use& use : uses)
        unsynchronised_[unsynchronised_count_++] = use;
}

} // namespace parallax::gpu
