// Timing a pipeline from resident 8-bit textures to a resident result.
#pragma once

#include "cli/session.hpp"

#include <functional>
#include <vector>

namespace parallax::tools {

/// The two images under these names, --size, --runs, --round-trip, --timing and --json.
FlagGroup bench_flags(const std::string& first, const std::string& second);

class Bench {
public:
    /// Reads, resizes and uploads the images that the two positionals name.
    Bench(const Arguments& arguments, const std::string& first, const std::string& second);

    Device& device() { return session_.device(); }
    TextureView first() const { return textures_[0]; }
    TextureView second() const { return textures_[1]; }
    /// The float texture for the result, which counts towards the memory reported.
    TextureView create_target(int channels);

    /// Warms up, times `run` and prints the figures.
    void measure(const std::function<void()>& run, const std::function<std::size_t()>& scratch_bytes);

private:
    double time_round_trips(const std::function<void()>& run);

    const Arguments& arguments_;
    int runs_;
    std::vector<Image> images_;
    Session session_;
    std::vector<Texture> textures_;
    std::size_t texture_bytes_ = 0;
};

} // namespace parallax::tools
