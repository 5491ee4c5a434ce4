// A texture that is reused from frame to frame.
#pragma once

#include <parallax/device.hpp>

#include <future>
#include <tuple>
#include <utility>

namespace parallax::tools {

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

    /// Empty if it has never been shaped. Clearing an image takes a good part of the time of filling it, so
    /// from the second time on another thread has the next one ready.
    Image download(Device& device) {
        Image image = spare_.valid() ? spare_.get() : Image();
        if (!view())
            return image;
        if (std::exchange(downloaded_, true))
            spare_ = std::async(std::launch::async,
                                [shape = shape_] { return std::make_from_tuple<Image>(shape); });
        device.download(texture_, image);
        return image;
    }

private:
    Texture texture_;
    std::tuple<Size, int, SampleType> shape_;
    bool downloaded_ = false;
    std::future<Image> spare_;
};

} // namespace parallax::tools
