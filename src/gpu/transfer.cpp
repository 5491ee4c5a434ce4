// The part of Device that moves images between host and GPU.
#include <parallax/device.hpp>

#include "core/fail.hpp"
#include "gl/memory_watch.hpp"
#include "gl/state_guard.hpp"
#include "gpu/context.hpp"
#include "gpu/host_texture.hpp"

#include <algorithm>
#include <array>
#include <optional>

namespace parallax {
namespace {

using Direction = gl::PixelStoreGuard::Direction;

/// An Image's layout in OpenGL's terms.
struct Layout {
    Size size;
    int channels;
    SampleType type;

    GLenum pixel_format() const {
        return std::array<GLenum, 4>{GL_RED, GL_RG, GL_RGB, GL_RGBA}[channels - 1];
    }
    GLenum pixel_type() const { return by_type<GLenum>({GL_UNSIGNED_BYTE, GL_UNSIGNED_SHORT, GL_FLOAT}); }
    GLenum texture_format() const {
        return by_type<std::array<GLenum, 4>>({{{GL_R8, GL_RG8, GL_RGB8, GL_RGBA8},
                                                {GL_R16, GL_RG16, GL_RGB16, GL_RGBA16},
                                                {GL_R32F, GL_RG32F, GL_RGB32F, GL_RGBA32F}}})[channels - 1];
    }
    std::size_t bytes() const { return size.area() * channels * by_type<std::size_t>({1, 2, 4}); }

    template <class T>
    T by_type(const std::array<T, 3>& choices) const {
        return choices.at(static_cast<std::size_t>(type));
    }
};

Layout layout_of(const gl::TextureRef& texture) {
    const GLint bits = gl::level_parameter(texture.id, texture.level, GL_TEXTURE_RED_SIZE);
    if (bits == 0 || gl::holds_integers(texture.id, texture.level))
        refuse("only normalised and float colour textures can be uploaded to or downloaded");
    const bool normalised =
        gl::level_parameter(texture.id, texture.level, GL_TEXTURE_RED_TYPE) == GL_UNSIGNED_NORMALIZED;
    const SampleType type = !normalised ? SampleType::f32 : bits <= 8 ? SampleType::u8 : SampleType::u16;
    return {texture.size, gpu::channel_count(texture), type};
}

/// From the unpack buffer if there is one, else from `memory`.
void write_texture(const gl::TextureRef& texture, const Layout& layout, GLuint unpack_buffer,
                   const void* memory) {
    const gl::PixelStoreGuard tight(Direction::unpack, unpack_buffer);
    glTextureSubImage2D(texture.id, texture.level, 0, 0, layout.size.width, layout.size.height,
                        layout.pixel_format(), layout.pixel_type(), memory);
}

/// A texture's bits under a format of integers. NVIDIA's driver reads floats on the CPU even into a pack
/// buffer, which waits for the GPU and takes four times as long.
struct IntegerView {
    static std::optional<IntegerView> of(const gl::TextureRef& texture) {
        const bool pairs = texture.format == GL_RG32F;
        if ((!pairs && texture.format != GL_R32F) ||
            !gl::texture_parameter(texture.id, GL_TEXTURE_IMMUTABLE_FORMAT))
            return std::nullopt;
        GLuint id = 0;
        glGenTextures(1, &id);
        glTextureView(id, GL_TEXTURE_2D, texture.id, pairs ? GL_RGBA16 : GL_RGBA8, texture.level, 1, 0, 1);
        return IntegerView{gl::Handle<gl::Texture>(id),
                           {texture.size, 4, pairs ? SampleType::u16 : SampleType::u8}};
    }

    gl::Handle<gl::Texture> handle;
    Layout layout;
};

void pack_texture(GLuint texture, int level, const Layout& layout) {
    glGetTextureImage(texture, level, layout.pixel_format(), layout.pixel_type(),
                      static_cast<GLsizei>(layout.bytes()), nullptr);
}

gpu::Staging::Lease start_reading(gpu::Staging& staging, const gl::TextureRef& texture,
                                  const Layout& layout) {
    if (layout.bytes() > std::size_t{std::numeric_limits<GLsizei>::max()})
        refuse("a texture of 2 GiB or more cannot be downloaded");
    gpu::Staging::Lease block = staging.lease(layout.bytes());
    gl::MemoryWatch watch;
    const gl::PixelStoreGuard tight(Direction::pack, block->buffer().id);
    if (const std::optional<IntegerView> view = IntegerView::of(texture))
        pack_texture(view->handle.get(), 0, view->layout);
    else
        pack_texture(texture.id, texture.level, layout);
    block->hand_to_gpu();
    watch.require_room_for("the download of a ", layout.size, " texture");
    return block;
}

} // namespace

struct Texture::State {
    gl::Texture texture;
};

Texture::Texture() = default;
Texture::Texture(Texture&&) noexcept = default;
Texture& Texture::operator=(Texture&&) noexcept = default;
Texture::~Texture() = default;

Size Texture::size() const {
    return state_ ? state_->texture.shape().size : Size{};
}

TextureView Texture::view() const {
    return {state_ ? state_->texture.ref().id : 0};
}

struct Download::State {
    Layout layout;
    gpu::Staging::Lease block;
    gl::ContextId context;
    /// Then nothing needs OpenGL any more.
    bool waited_for = false;
};

Download::Download(std::unique_ptr<State> state) : state_(std::move(state)) {}
Download::Download(Download&&) noexcept = default;
Download& Download::operator=(Download&&) noexcept = default;
Download::~Download() = default;

const Download::State& Download::state() const {
    if (!state_)
        refuse("this Download has been moved from");
    if (!state_->waited_for)
        state_->context.require_current();
    return *state_;
}

bool Download::ready() const {
    return state().waited_for || !state().block->is_with_gpu();
}

void Download::wait() {
    if (!state().waited_for)
        state_->block->wait_for_gpu();
    state_->waited_for = true;
}

Image Download::image() const {
    const auto& [layout, block, context, waited_for] = state();
    Image image(layout.size, layout.channels, layout.type);
    if (!waited_for)
        block->wait_for_gpu();
    std::copy_n(block->memory(), layout.bytes(), image.bytes().data());
    return image;
}

Texture Device::create_texture(Size size, int channels, SampleType type) {
    context_->id.require_current();
    const int limit = info().max_texture_size;
    if (size.width < 1 || size.height < 1 || size.width > limit || size.height > limit)
        refuse("an image must be from 1 to ", limit, " pixels a side on this GPU, not ", size);
    require_range("a texture's channels", channels, 1, 4);
    Texture texture;
    texture.state_ = std::make_unique<Texture::State>(
        Texture::State{gl::Texture({Layout{size, channels, type}.texture_format(), size})});
    return texture;
}

Texture Device::upload(const Image& image) {
    Texture texture = create_texture(image.size(), image.channels(), image.type());
    gl::MemoryWatch watch;
    upload(image, texture);
    watch.require_room_for("the upload of a ", image.size(), " image");
    return texture;
}

void Device::upload(const Image& image, TextureView texture) {
    context_->id.require_current();
    const gl::TextureRef target = gpu::inspect_texture(texture, "the upload's target");
    const Layout held = layout_of(target);
    if (held.size != image.size() || held.channels != image.channels())
        refuse("a ", image.size(), " image of ", image.channels(), " channels does not fit a ", held.size,
               " texture of ", held.channels);
    const Layout layout{image.size(), image.channels(), image.type()};
    // From plain memory the driver rearranges bytes on the CPU, as in padding RGB, which takes longer than a
    // copy to a buffer, from where the GPU does it.
    if (layout.type != SampleType::u8)
        return write_texture(target, layout, 0, image.bytes().data());
    context_->staging.limit_backlog();
    const gpu::Staging::Lease block = context_->staging.lease(layout.bytes());
    context_->copy_threads.copy(image.bytes(), block->memory());
    write_texture(target, layout, block->buffer().id, nullptr);
    block->hand_to_gpu();
}

Image Device::download(TextureView texture) {
    Image image;
    download(texture, image);
    return image;
}

void Device::download(TextureView texture, Image& image) {
    context_->id.require_current();
    const gl::TextureRef source = gpu::inspect_texture(texture, "the texture to download");
    const Layout layout = layout_of(source);
    const gpu::Staging::Lease block = start_reading(context_->staging, source, layout);
    if (image.size() != layout.size || image.channels() != layout.channels || image.type() != layout.type)
        image = Image(layout.size, layout.channels, layout.type);
    block->wait_for_gpu();
    context_->copy_threads.copy({block->memory(), layout.bytes()}, image.bytes().data());
}

Download Device::start_download(TextureView texture) {
    context_->id.require_current();
    const gl::TextureRef source = gpu::inspect_texture(texture, "the texture to download");
    const Layout layout = layout_of(source);
    return Download(std::make_unique<Download::State>(
        Download::State{layout, start_reading(context_->staging, source, layout), context_->id}));
}

} // namespace parallax
