// A texture that is reused from frame to frame.
#pragma once

#include <parallax/device.hpp>

#include <functional>
#include <tuple>

namespace parallax::tools {

/// Copies a finished download out of the driver's memory. That takes longer than the GPU's work on a frame,
/// so it is left to the thread that saves it.
using LateImage = std::function<Image()>;

class FrameTexture {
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

    /// Gives an empty image if it has never been shaped.
    LateImage download(Device& device) const {
        if (!view())
            return [] { return Image(); };
        const auto download = std::make_shared<Download>(device.start_download(texture_));
        download->wait();
        return [download] { return download->image(); };
    }

private:
    Texture texture_;
    std::tuple<Size, int, SampleType> shape_;
};

} // namespace parallax::tools
