// The library's foothold in an OpenGL context.
//
// Ownership: a Device is a shared handle to compiled shaders and timer queries. Its copies share them, and
// so do the pipelines made from it, which may outlive it. The context stays the caller's and must outlive
// them all.
// Threading: use and destroy a Device and everything made from it only while its context is current.
// Otherwise calls throw Error::Kind::context, and destructors leave their GL objects to the context.
// Devices in different contexts share nothing and may work on different threads.
// Host state: every call leaves the context's state as it found it, also when it throws. Conditional
// rendering must be off, and transform feedback off or paused.
// Row order and units: see texture.hpp.
#pragma once

#include <parallax/error.hpp>
#include <parallax/export.hpp>
#include <parallax/image.hpp>
#include <parallax/texture.hpp>
#include <parallax/timing.hpp>

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

namespace parallax {

namespace gpu {
class Context;
}

struct DeviceOptions {
    /// Use no extension and no more than OpenGL 4.5 guarantees: slower, for suspect drivers and for tests.
    /// PARALLAX_CORE_ONLY=1 in the environment has the same effect on every Device.
    bool core_only = false;
};

/// The driver, and the limits that parallax keeps to on it.
struct DeviceInfo {
    std::string vendor;
    std::string renderer;
    std::string version;
    bool software = false;
    int max_texture_size = 0;
    std::size_t max_shared_memory_bytes = 0;
    std::size_t max_storage_block_bytes = 0;
    /// The width of the subgroups that the fast paths use; 0 where the core paths run.
    int subgroup_size = 0;
};

class PARALLAX_API Device {
public:
    /// Adopts the current context. Throws if there is none, or if it is not desktop OpenGL 4.5 or later.
    explicit Device(const DeviceOptions& options = {});
    /// A move copies too, so no Device is ever empty.
    Device(const Device& other) = default;
    Device& operator=(const Device& other) = default;

    const DeviceInfo& info() const;

    /// Undefined contents. Flow needs 2 channels of f32; disparity and confidence need 1.
    Texture create_texture(Size size, int channels, SampleType type);
    /// A new texture with the image's size, channels and type.
    Texture upload(const Image& image);
    /// Into a texture of the image's size and channels. Waits only if the GPU is several uploads behind.
    void upload(const Image& image, TextureView texture);
    /// Waits for the GPU. The Image has the texture's channels, and its type or the next wider one.
    Image download(TextureView texture);
    /// Into `image`, whose memory is reused if it has the right shape already.
    void download(TextureView texture, Image& image);
    /// The same without waiting. For transfers, a Device keeps as much host memory as they have used at once.
    Download start_download(TextureView texture);

    /// Applies to the runs that follow, of every pipeline on this device. Off at first.
    void set_timing(TimingDetail detail);
    /// One tree for each timed run that the GPU has finished since the last call, oldest first. Never waits.
    /// Only the newest 256 uncollected runs are kept.
    std::vector<Timing> collect_timings();

    /// Waits until the GPU has done everything asked of this context.
    void finish();

private:
    friend class gpu::Context;
    std::shared_ptr<gpu::Context> context_;
};

} // namespace parallax
