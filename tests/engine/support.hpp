// What the engine's tests share.
#pragma once

#include "support/catch.hpp"

#include <parallax/stream.hpp>

#include <functional>

namespace parallax::test {

inline constexpr Size frame_size{75, 43};

/// Its scratch is poisoned.
const Engine& shared_engine();
/// Runs a task on the engine's own thread.
void on_thread_of(const Engine& engine, const std::function<void()>& task);

/// Waves of this seed, moved left and up by so many pixels. Its samples run from 0 to `white`.
Image scene(double left, double up = 0, int channels = 3, SampleType type = SampleType::u8, float white = 255,
            Size size = frame_size, unsigned seed = 1);

bool same_bytes(const ResultArray& first, const ResultArray& second);
/// The median of one channel of floats.
float median(const ResultArray& array, int channel = 0);
/// Null if there is none.
const Finding* finding(const Report& report, Finding::Code code);
/// Of the Error that `work` must throw.
Error::Kind kind_thrown(const std::function<void()>& work);

inline Destination destination_in(Image& image) {
    return {image.bytes().data(), image.bytes().size()};
}

} // namespace parallax::test
