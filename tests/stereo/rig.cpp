#include "stereo/rig.hpp"

#include <numeric>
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

Shortlists random_shortlists(const stereo::VolumeShape& shape) {
    Shortlists lists(ceil_div(shape.size, stereo::tile_pixels / shape.stride).area());
    std::vector<std::uint16_t> runs(ceil_div(shape.range.count, stereo::run_length));
    std::iota(runs.begin(), runs.end(), 0);
    std::mt19937 random(1);
    for (auto& list : lists)
        std::ranges::sample(runs, list.begin(), stereo::listed_runs, random);
    return lists;
}

std::optional<int> listed_cell(const stereo::VolumeShape& shape, const Shortlists& lists, int x, int y,
                               int d) {
    if (!shape.is_narrowed())
        return d;
    const int side = stereo::tile_pixels / shape.stride;
    const auto& list = lists.at(y / side * (shape.size.width / side) + x / side);
    const auto place = std::ranges::find(list, d / stereo::run_length) - list.begin();
    if (place == stereo::listed_runs)
        return std::nullopt;
    return place * stereo::run_length + d % stereo::run_length;
}

Cells narrowed(Cells cells, const stereo::VolumeShape& shape, const Shortlists& lists) {
    cells.for_each([&](int x, int y, int d, double& cell) {
        cell = listed_cell(shape, lists, x, y, d) ? cell : absent;
    });
    return cells;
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
    return upload(layers, {{origin, layers.front().size}, {minimum, layers.front().count}});
}

stereo::Volume Rig::upload(const std::vector<Cells>& layers, const stereo::VolumeShape& shape,
                           const Shortlists& lists) {
    stereo::Volume volume(gpu, shape, static_cast<int>(layers.size()));
    std::vector<std::uint8_t> bytes(volume.bytes.bytes);
    for (std::size_t layer = 0; layer < layers.size(); ++layer)
        Cells(layers[layer]).for_each([&](int x, int y, int d, double value) {
            if (const std::optional<int> cell = listed_cell(shape, lists, x, y, d))
                bytes[((layer * shape.size.height + y) * shape.size.width + x) * shape.depth() + *cell] =
                    static_cast<std::uint8_t>(value);
        });
    const gl::Buffer staging(bytes.size(), 0, bytes.data());
    glCopyNamedBufferSubData(staging.ref().id, volume.bytes.id, 0, 0, static_cast<GLsizeiptr>(bytes.size()));
    volume.shortlists = upload(lists);
    return volume;
}

gl::BufferRef Rig::upload(const Shortlists& lists) {
    return lists.empty() ? gl::BufferRef()
                         : buffers_.emplace_back(std::span(lists).size_bytes(), 0, lists.data()).ref();
}

Cells Rig::download(const stereo::Volume& volume, int layer, const Shortlists& lists) {
    std::vector<std::uint8_t> bytes(volume.cells());
    glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    glGetNamedBufferSubData(volume.bytes.id, static_cast<GLintptr>(layer * bytes.size()),
                            static_cast<GLsizeiptr>(bytes.size()), bytes.data());
    Cells cells(volume.size, volume.range.count);
    cells.for_each([&](int x, int y, int d, double& value) {
        const std::optional<int> cell = listed_cell(volume, lists, x, y, d);
        value = cell ? bytes[(y * volume.size.width + x) * volume.depth() + *cell] : absent;
    });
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
