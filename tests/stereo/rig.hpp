// Running one stage on the GPU with inputs from the host, for comparison with a reference.
#pragma once

#include "stereo/stages.hpp"
#include "support/gpu.hpp"

#include <deque>
#include <vector>

namespace parallax::test {

/// A volume on the host, without padding.
struct Cells {
    Cells(Size extent, int disparities) : size(extent), count(disparities), values(size.area() * count) {}

    /// Positions outside repeat the edge.
    double& at(int x, int y, int d) { return values[index(x, y, d)]; }
    double at(int x, int y, int d) const { return values[index(x, y, d)]; }

    template <class Visit>
    void for_each(Visit visit) {
        for (int y = 0; y < size.height; ++y)
            for (int x = 0; x < size.width; ++x)
                for (int d = 0; d < count; ++d)
                    visit(x, y, d, at(x, y, d));
    }

    Size size;
    int count;
    std::vector<double> values;

private:
    std::size_t index(int x, int y, int d) const {
        return (std::clamp(y, 0, size.height - 1) * size.width + std::clamp(x, 0, size.width - 1)) * count +
               d;
    }
};

Cells random_cells(Size size, int count, int highest, int seed = 1);
double largest_difference(const Cells& a, const Cells& b);

/// Each tile's runs, in rising order.
using Shortlists = std::vector<std::array<std::uint16_t, stereo::listed_runs>>;
/// Neighbouring tiles share some runs.
Shortlists random_shortlists(const stereo::VolumeShape& shape);
/// Where a point of a narrowed volume has this disparity, if it does.
std::optional<int> listed_cell(const stereo::VolumeShape& shape, const Shortlists& lists, int x, int y,
                               int d);
/// What a cell holds that a narrowed volume lacks.
inline constexpr double absent = 1e9;
Cells narrowed(Cells cells, const stereo::VolumeShape& shape, const Shortlists& lists);

/// The 8-bit level of a grey or colour picture; positions outside repeat the edge.
int level_at(const Image& picture, int x, int y, int channel);
/// The largest channel difference between two pixels.
int colour_step(const Image& picture, int x, int y, int other_x, int other_y);

inline bool inside(int x, int y, Size size) {
    return x >= 0 && y >= 0 && x < size.width && y < size.height;
}

class Rig {
    // These outlive the dispatcher.
    Device& device_;
    gpu::Pool pool_;
    std::deque<Texture> textures_;
    std::deque<gl::Buffer> buffers_;

public:
    explicit Rig(Path path);

    imaging::Input picture(const Image& image);
    gpu::TextureLease guide(const Image& image) { return stereo::make_guide(gpu, picture(image), 1); }
    /// Its padding is 0, the cost most likely to win by mistake.
    stereo::Volume upload(const std::vector<Cells>& layers, int minimum = 0, glm::ivec2 origin = {0, 0});
    stereo::Volume upload(const std::vector<Cells>& layers, const stereo::VolumeShape& shape,
                          const Shortlists& lists = {});
    gl::BufferRef upload(const Shortlists& lists);

    static Cells download(const stereo::Volume& volume, int layer = 0, const Shortlists& lists = {});
    Image download(const gl::TextureRef& map) {
        glMemoryBarrier(GL_ALL_BARRIER_BITS);
        return device_.download({map.id});
    }
    static std::vector<std::uint32_t> download_keys(const gl::TextureRef& keys);

    gpu::Dispatcher gpu;
};

} // namespace parallax::test
