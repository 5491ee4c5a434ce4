#include "stereo/rig.hpp"

#include <random>

namespace parallax::test {

Cells random_cells(Size size, int count, int highest, int seed) {
    Cells cells(size, count);
    std::mt19937 random(seed);
    for (double& value : cells.values)
        value = static_cast<double>(random() % (highest + 1));
    return cells;
}

double largest_difference(const Cells& a, const Cells& b) {
    double largest = 0;
    for (std::size_t i = 0; i < a.values.size(); ++i)
        if (const double difference = std::abs(a.values[i] - b.values.at(i)); !(difference <= largest))
            largest = std::isnan(difference) ? HUGE_VAL : difference;
    return largest;
}

int level_at(const Image& picture, int x, int y, int channel) {
    return picture.at<std::uint8_t>(std::clamp(x, 0, picture.width() - 1),
                                    std::clamp(y, 0, picture.height() - 1),
                                    std::min(channel, picture.channels() - 1));
}

int colour_step(const Image& picture, int x, int y, int other_x, int other_y) {
    int step = 0;
    for (int channel = 0; channel < 3; ++channel)
        step = std::max(
            step, std::abs(level_at(picture, x, y, channel) - level_at(picture, other_x, other_y, channel)));
    return step;
}

Rig::Rig(Path path) : device_(device(path)), gpu(*gpu::Context::of(device_), pool_, {"test"}) {}

imaging::Input Rig::picture(const Image& image) {
    return imaging::inspect_input(textures_.emplace_back(device_.upload(image)), "the picture");
}

stereo::Volume Rig::upload(const std::vector<Cells>& layers, int minimum, glm::ivec2 origin) {
    const Cells& first = layers.front();
    stereo::Volume volume(gpu, {{origin, first.size}, {minimum, first.count}},
                          static_cast<int>(layers.size()));
    std::vector<std::uint8_t> bytes(volume.bytes.bytes);
    for (std::size_t layer = 0; layer < layers.size(); ++layer)
        for (std::size_t i = 0; i < first.values.size(); ++i)
            bytes[layer * volume.cells() + i / first.count * volume.depth() + i % first.count] =
                static_cast<std::uint8_t>(layers[layer].values[i]);
    const gl::Buffer staging(bytes.size(), 0, bytes.data());
    glCopyNamedBufferSubData(staging.ref().id, volume.bytes.id, 0, 0, static_cast<GLsizeiptr>(bytes.size()));
    return volume;
}

Cells Rig::download(const stereo::Volume& volume, int layer) {
    std::vector<std::uint8_t> bytes(volume.cells());
    glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    glGetNamedBufferSubData(volume.bytes.id, static_cast<GLintptr>(layer * bytes.size()),
                            static_cast<GLsizeiptr>(bytes.size()), bytes.data());
    Cells cells(volume.size, volume.range.count);
    for (std::size_t i = 0; i < cells.values.size(); ++i)
        cells.values[i] = bytes[i / cells.count * volume.depth() + i % cells.count];
    return cells;
}

std::vector<std::uint32_t> Rig::download_keys(const gl::TextureRef& keys) {
    std::vector<std::uint32_t> words(keys.size.area());
    glMemoryBarrier(GL_TEXTURE_UPDATE_BARRIER_BIT);
    glGetTextureImage(keys.id, 0, GL_RED_INTEGER, GL_UNSIGNED_INT, static_cast<GLsizei>(4 * words.size()),
                      words.data());
    return words;
}

} // namespace parallax::test
