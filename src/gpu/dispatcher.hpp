// Issues the passes of one run.
#pragma once

#include "gl/state_guard.hpp"
#include "gpu/context.hpp"
#include "gpu/pass.hpp"
#include "gpu/pool.hpp"

#include <algorithm>
#include <array>

namespace parallax::gpu {

/// All that OpenGL 4.5 guarantees; holding every driver to it keeps passes portable.
inline constexpr int max_groups_per_axis = 65535;

/// The most bytes of a storage block that a shader can index with 32 bits.
inline std::size_t largest_block(const gl::Capabilities& capabilities) {
    return std::min(capabilities.max_storage_block_bytes, (std::size_t{1} << 31) - 1);
}

/// Lives on the stack for one run, which is one timing tree. It binds, places the barriers that the declared
/// reads and writes need, and on leaving makes the results visible to any use and restores the host's state.
class Dispatcher {
public:
    /// Throws if the context's state forbids dispatches.
    Dispatcher(Context& context, Pool& pool, const Label& run);
    Dispatcher(const Dispatcher&) = delete;
    Dispatcher& operator=(const Dispatcher&) = delete;
    ~Dispatcher();

    void dispatch(const Pass& pass);
    /// Between 2D textures of one size, whether or not the target is complete.
    void copy(const gl::TextureRef& source, const gl::TextureRef& target);

    /// Groups the passes that follow in the timing tree.
    [[nodiscard]] Timer::Scope scope(const Label& label) { return {context_.timer, label}; }

    /// Scratch with undefined contents.
    TextureLease texture(GLenum format, Size size, int layers = 0) {
        return pool_.texture({format, size, layers});
    }
    BufferLease buffer(std::size_t bytes) { return pool_.buffer(bytes); }

    const gl::Capabilities& capabilities() const { return context_.capabilities; }

private:
    /// The use of a texture or buffer since the last barrier.
    struct Use {
        GLuint id;
        bool is_buffer;
        bool written;
    };
    /// The most resources that one pass can have.
    static constexpr std::size_t max_resources =
        gl::BindingGuard::texture_units + gl::BindingGuard::image_units + gl::BindingGuard::storage_units;

    bool has_allocated() const { return pool_.allocations() != earlier_allocations_; }
    void prepare(const Pass& pass, const Kernel& kernel, int first_group_row);
    Use bind(const Parameter& parameter, const Resource& resource);
    void synchronise(std::span<const Use> uses);

    Context& context_;
    Pool& pool_;
    std::size_t earlier_allocations_ = pool_.allocations();
    gl::BindingGuard bindings_;
    Timer::Scope run_scope_;
    std::array<Use, 2 * max_resources> unsynchronised_{};
    std::size_t unsynchronised_count_ = 0;
};

} // namespace parallax::gpu
