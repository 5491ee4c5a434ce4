// Endless patterns, which give the exact picture for any motion.
#pragma once

#include <parallax/image.hpp>

#include <array>
#include <random>

namespace parallax::test {

class Waves {
public:
    explicit Waves(unsigned seed) {
        std::mt19937 generator(seed);
        const auto next = [&] { return static_cast<double>(generator() % 2001) / 1000 - 1; };
        for (std::size_t i = 0; i < waves_.size(); ++i) {
            const double top = 0.1 * static_cast<double>(1 << i % 4);
            waves_[i] = {top * next(), top * next(), 4 * next()};
        }
    }

    /// From 0 to 1.
    double operator()(double x, double y) const {
        double sum = 0;
        for (const auto& [across, down, phase] : waves_)
            sum += std::sin(across * x + down * y + phase);
        return 0.5 + 0.5 * std::tanh(sum / 6);
    }

private:
    std::array<std::array<double, 3>, 24> waves_{};
};

/// Grey floats from a function of x and y.
template <class Brightness>
Image painted(Size size, Brightness brightness) {
    Image image(size, 1, SampleType::f32);
    for (int y = 0; y < size.height; ++y)
        for (int x = 0; x < size.width; ++x)
            image.at<float>(x, y) = static_cast<float>(brightness(x, y));
    return image;
}

} // namespace parallax::test
