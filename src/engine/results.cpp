// What can be made of the engine's results on the host.
#include <parallax/engine.hpp>

#include "core/samples.hpp"

#include <cstring>

namespace parallax {

Image ResultArray::image() const {
    if (!memory)
        return {};
    if (planar && channels > 1)
        refuse("an Image cannot hold planar channels");
    if (format == SampleFormat::f16 || format == SampleFormat::f64)
        refuse("an Image cannot hold samples of f16 or f64");
    Image copy(size, channels,
               format == SampleFormat::u8    ? SampleType::u8
               : format == SampleFormat::u16 ? SampleType::u16
                                             : SampleType::f32);
    std::memcpy(copy.bytes().data(), memory.get(), bytes().size());
    return copy;
}

std::vector<CloudPoint> point_cloud(const StereoResult& result) {
    const ResultArray& points = result.points;
    if (!points || !result.left || points.planar || points.format != SampleFormat::f32)
        refuse("a point cloud needs a result with points in interleaved floats, and with pictures");
    const auto* const positions = reinterpret_cast<const float*>(points.memory.get());
    const Image picture = result.left.image();
    const int step = picture.channels() == 1 ? 0 : 1;
    std::vector<CloudPoint> cloud;
    with_samples(picture, [&](auto samples) {
        for (std::size_t index = 0; index < points.size.area(); ++index) {
            const auto level = [&](int channel) {
                return to_byte(samples[index * picture.channels() + channel * step] /
                               nominal_white(picture.type()));
            };
            if (const float* const point = positions + 3 * index; is_known(point[2]))
                cloud.push_back({{point[0], point[1], point[2]}, {level(0), level(1), level(2)}});
        }
    });
    return cloud;
}

} // namespace parallax
