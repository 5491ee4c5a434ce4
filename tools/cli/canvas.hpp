// A texture that is reused from frame to frame.
#pragma once

#include <parallax/device.hpp>

#include <tuple>

namespace parallax::tools {

class Canvas {
public:
    /// With undefined contents if the shape is new.
    TextureView shaped(Device& device, Size size, int channels, SampleType type = SampleType::f32) {
        if (const std::tuple shape(size, channels, type); shape != shape_) {
            texture_ = device.create_texture(size, channels, type);
            shape_ = shape;
        }
        return texture_;
    }

    TextureView holding(Device& device, const Image& image) {
        device.upload(image, shaped(device, image.size(), image.channels(), image.type()));
        return texture_;
    }

    TextureView view() const { return texture_; }

private:
    Texture texture_;
    std::tuple<Size, int, SampleType> shape_;
};

/// An empty image for no texture.
inline Image download_if_any(Device& device, TextureView texture) {
    return texture ? device.download(texture) : Image();
}

} // namespace parallax::tools
