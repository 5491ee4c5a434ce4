// Uploads, downloads, and the staging memory that they share.
#include "gpu/staging.hpp"
#include "support/catch.hpp"
#include "support/gpu.hpp"

#include <bit>
#include <future>

using namespace parallax;
using namespace parallax::test;

namespace {

Image pattern(Size size, int channels, SampleType type, std::size_t seed = 0) {
    Image image(size, channels, type);
    for (std::size_t i = 0; i < image.bytes().size(); ++i)
        image.bytes()[i] = static_cast<std::byte>(1 + (i + seed) % 61);
    return image;
}

} // namespace

TEST_CASE("an image that has been moved from is an empty one") {
    const Image original = pattern({5, 3}, 2, SampleType::f32);
    Image first = original;
    Image second = std::move(first);
    CHECK(first == Image()); // NOLINT(bugprone-use-after-move)
    first = std::move(second);
    CHECK(second == Image()); // NOLINT(bugprone-use-after-move)
    std::swap(first, first);
    CHECK(first == original);
}

TEST_CASE("images survive the round trip through a texture") {
    const Image image =
        pattern({33, 7}, GENERATE(1, 2, 3, 4), GENERATE(SampleType::u8, SampleType::u16, SampleType::f32));
    const Texture texture = device().upload(image);
    CHECK(device().download(texture) == image);
    CHECK(device().start_download(texture).image() == image);
}

TEST_CASE("floats keep every bit, though they are read as integers") {
    Image image({256, 256}, GENERATE(1, 2), SampleType::f32);
    const std::span<float> values = image.samples<float>();
    for (std::uint32_t i = 0; i < values.size(); ++i)
        values[i] = std::bit_cast<float>((i % 0x7f00 + 0x80) << 16 | (i & 0xffff)) * (i % 3 ? 1.0f : -1.0f);
    values[0] = unknown;
    CHECK(device().download(device().upload(image)) == image);
}

TEST_CASE("transfers that are under way together keep their own contents") {
    const auto frame = [](int i) { return pattern({301 + 40 * (i % 3), 203}, 3, SampleType::u8, i); };
    std::vector<Download> downloads;
    for (int i = 0; i < 20; ++i) {
        const Texture texture = device().upload(frame(i));
        device().start_download(texture); // Abandoned.
        downloads.push_back(device().start_download(texture));
    }
    for (int i = 0; i < 20; ++i)
        CHECK(downloads[i].image() == frame(i));
}

TEST_CASE("another thread may have a download only after the wait") {
    const Image image = pattern({33, 7}, 2, SampleType::f32);
    Download download = device().start_download(device().upload(image));
    CHECK_THROWS_WITH(std::async(std::launch::async, [&] { download.image(); }).get(),
                      mentions("no OpenGL context"));
    download.wait();
    const auto take = [](Download own) { return own.ready() ? own.image() : Image(); };
    const Image taken = std::async(std::launch::async, take, std::move(download)).get();
    CHECK(taken == image);
}

TEST_CASE("a spare staging block stays while its size is in use") {
    device();
    gpu::Staging staging;
    (void)std::pair(staging.lease(100), staging.lease(100));
    for (std::size_t i = 0; i <= gpu::Staging::longest_patience; ++i)
        staging.lease(100);
    const gpu::Staging::Lease first = staging.lease(100);
    CHECK(staging.lease_idle(100));
}

TEST_CASE("staging memory is reused once it is idle, and blocks that go unused are freed") {
    device();
    constexpr std::size_t mebibyte = 1 << 20;
    gpu::Staging staging;
    gpu::Staging::Lease first = staging.lease(mebibyte);
    const gpu::StagingBlock* const block = first.get();
    CHECK(!staging.lease_idle(mebibyte));
    first.reset();
    CHECK(staging.lease(mebibyte - 100).get() == block);
    CHECK(!staging.lease_idle(100));
    for (std::size_t i = 0; i < gpu::Staging::patience; ++i)
        staging.lease(100);
    CHECK(staging.lease(4 * mebibyte)->bytes() == 4 * mebibyte);
    CHECK(!staging.lease_idle(mebibyte));
    for (std::size_t i = 0; i < gpu::Staging::longest_patience; ++i)
        staging.lease(100);
    CHECK(!staging.lease_idle(4 * mebibyte));
}
