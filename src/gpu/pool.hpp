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
    BufferLease buffer(std::size_t bytes) {
        BufferLease leased = lease(buffers_, bytes);
        leased.bytes = bytes;
        return leased;
    }

    /// Frees whatever is not leased.
    void release() {
        const auto idle = [](const auto& slot) { return !slot.leased; };
        textures_.remove_if(idle);
        buffers_.remove_if(idle);
    }

    /// For a change that alters only the sizes of some buffers. What is held may then serve smaller requests,
    /// and is freed if a request has to be allocated after all.
    void keep_as_spares() {
        for (auto& slot : textures_)
            slot.spare = true;
        for (auto& slot : buffers_)
            slot.spare = true;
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
        bool spare = false;
    };

    static bool serves(const Slot<gl::Texture>& slot, const gl::TextureShape& shape) {
        return slot.object.shape() == shape;
    }
    static bool serves(const Slot<gl::Buffer>& slot, std::size_t bytes) {
        return slot.spare ? slot.object.bytes() >= bytes : slot.object.bytes() == bytes;
    }

    template <class Object>
    Lease<Object> lease(std::list<Slot<Object>>& slots, const typename Object::Shape& shape) {
        auto slot = slots.end();
        for (auto other = slots.begin(); other != slots.end(); ++other)
            if (!other->leased && serves(*other, shape) &&
                (slot == slots.end() || other->object.bytes() < slot->object.bytes()))
                slot = other;
        if (slot == slots.end()) {
            const auto idle_spare = [](const auto& other) { return other.spare && !other.leased; };
            textures_.remove_if(idle_spare);
            buffers_.remove_if(idle_spare);
            slot = slots.insert(slots.end(), {Object(shape)});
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
