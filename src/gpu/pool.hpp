// Scratch textures and buffers that are reused within a run and from one run to the next.
#pragma once

#include "gl/buffer.hpp"
#include "gl/texture.hpp"

#include <list>
#include <memory>

namespace parallax::gpu {

/// The use of a pooled object until the lease ends. Reads as the object's reference; empty by default.
template <class Object>
class Lease : public Object::Ref {
public:
    Lease() = default;
    Lease(const typename Object::Ref& ref, bool& leased) : Object::Ref(ref), leased_(&leased) {
        leased = true;
    }

private:
    struct Release {
        void operator()(bool* leased) const { *leased = false; }
    };
    std::unique_ptr<bool, Release> leased_;
};

using TextureLease = Lease<gl::Texture>;
using BufferLease = Lease<gl::Buffer>;

/// Each pipeline has its own, and releases it when the image size or the options change. So it holds what one
/// run needs and no more, and a steady stream of frames allocates nothing. It must outlive its leases.
class Pool {
public:
    TextureLease texture(const gl::TextureShape& shape) { return lease(textures_, shape); }
    BufferLease buffer(std::size_t bytes) { return lease(buffers_, bytes); }

    /// Frees whatever is not leased.
    void release() {
        const auto idle = [](const auto& slot) { return !slot.leased; };
        textures_.remove_if(idle);
        buffers_.remove_if(idle);
    }

    std::size_t bytes() const { return bytes_in(textures_) + bytes_in(buffers_); }

    /// How many objects it has ever made.
    std::size_t allocations() const { return allocations_; }

    /// Fills every lease with garbage first, so that a pass which reads stale memory fails its tests.
    void set_poisoning(bool enabled) { poisoning_ = enabled; }

private:
    template <class Object>
    struct Slot {
        Object object;
        bool leased = false;
    };

    template <class Object>
    Lease<Object> lease(std::list<Slot<Object>>& slots, const typename Object::Shape& shape) {
        auto slot = slots.begin();
        while (slot != slots.end() && (slot->leased || slot->object.shape() != shape))
            ++slot;
        if (slot == slots.end()) {
            slot = slots.insert(slot, {Object(shape)});
            ++allocations_;
        }
        if (poisoning_) {
            glMemoryBarrier(GL_ALL_BARRIER_BITS);
            slot->object.poison();
        }
        return {slot->object.ref(), slot->leased};
    }

    template <class Object>
    static std::size_t bytes_in(const std::list<Slot<Object>>& slots) {
        std::size_t total = 0;
        for (const auto& slot : slots)
            total += slot.object.bytes();
        return total;
    }

    std::list<Slot<gl::Texture>> textures_;
    std::list<Slot<gl::Buffer>> buffers_;
    std::size_t allocations_ = 0;
    bool poisoning_ = false;
};

} // namespace parallax::gpu
