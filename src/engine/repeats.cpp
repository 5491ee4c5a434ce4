#include "engine/repeats.hpp"

#include "imaging/frame_layout.hpp"

#include <algorithm>
#include <cstring>

namespace parallax::engine {
namespace {

using imaging::Channel;

constexpr int block_side = 8;
// Mean differences, in levels of 255. The first keeps a small moving thing from being lost in a still
// picture.
constexpr double most_in_a_block = 12;
constexpr double most_overall = 0.3;

template <class Sample>
Sample sample_at(const Channel& channel, int x, int y) {
    Sample sample{};
    std::memcpy(&sample,
                reinterpret_cast<const void*>(channel.start + y * channel.row_stride + x * channel.step),
                sizeof sample);
    return sample;
}

/// `level` is one of 255 in samples, or 0 for no tolerance. Moving frames end this within a few rows.
template <class Sample>
bool are_alike(const Channel& first, const Channel& second, double level) {
    const auto [width, height] = first.size;
    // Every second row shows whatever is two pixels high, in half the time.
    const int row_step = level > 0 ? 2 : 1;
    double allowance = most_overall * level * static_cast<double>(first.size.area()) / row_step;
    for (int top = 0; top < height; top += block_side)
        for (int left = 0; left < width; left += block_side) {
            std::uint64_t sum = 0;
            for (int y = top; y < std::min(top + block_side, height); y += row_step)
                for (int x = left; x < std::min(left + block_side, width); ++x) {
                    const auto a = sample_at<Sample>(first, x, y);
                    const auto b = sample_at<Sample>(second, x, y);
                    sum += std::max(a, b) - std::min(a, b);
                }
            allowance -= static_cast<double>(sum);
            if (allowance < 0 ||
                static_cast<double>(sum) > most_in_a_block * level * block_side * block_side / row_step)
                return false;
        }
    return true;
}

} // namespace

bool is_repeat(const FrameView& first, const FrameView& second) {
    if (first.cuda || second.cuda || first.format != second.format)
        return false;
    const imaging::FrameLayout a = imaging::layout_of(first, imaging::Chroma::wanted);
    const imaging::FrameLayout b = imaging::layout_of(second, imaging::Chroma::wanted);
    const double level = a.yuv                          ? 1 << (a.yuv->bits + a.padding_bits - 8)
                         : a.format == SampleFormat::u8 ? 1
                                                        : 0;
    // Without a tolerance floats are compared by their bits.
    const std::size_t bytes = bytes_of(a.format);
    const auto compare = bytes == 1   ? are_alike<std::uint8_t>
                         : bytes == 2 ? are_alike<std::uint16_t>
                         : bytes == 4 ? are_alike<std::uint32_t>
                                      : are_alike<std::uint64_t>;
    return std::ranges::equal(a.channels, b.channels, [&](const Channel& one, const Channel& other) {
        return one.size == other.size && compare(one, other, level);
    });
}

} // namespace parallax::engine
