// The last few frames of a clip with their motion, from checked textures.
#pragma once

#include "gl/memory_watch.hpp"
#include "imaging/input.hpp"
#include "video/synthesis.hpp"

#include <parallax/flow.hpp>

#include <deque>
#include <optional>

namespace parallax::video {

class Interpolator {
public:
    static constexpr std::size_t frames_held = 4;

    /// Which of the frames around an interval bend its motion. They must be held.
    struct Neighbours {
        bool before = false;
        bool after = false;
        friend bool operator==(const Neighbours&, const Neighbours&) = default;
    };

    Interpolator(Device& device, const FlowOptions& options);

    const FlowOptions& options() const { return options_; }
    Size size() const { return size_; }
    /// Frames are counted from the oldest one held.
    std::size_t count() const { return frames_.size(); }

    /// Drops the oldest frame if there are too many. Without `alpha`, it is taken to be opaque.
    void push(const imaging::Input& frame, float white, bool alpha = false);
    void restart();
    /// At `share` of the way from this frame to the next.
    void render(std::size_t frame, float share, Neighbours neighbours, const gl::TextureRef& target);
    /// As `detect_cut` gives it.
    const gl::TextureRef& verdict_after(std::size_t frame) const {
        return frames_.at(frame + 1).arrival.verdict;
    }

    /// Frees what can be freed, and throws with advice.
    [[noreturn]] void give_up(const gl::OutOfMemory& error);

private:
    struct HeldFrame {
        gpu::TextureLease picture;
        float white = 1;
        /// From the frame before; empty for the oldest one held.
        Step arrival;

        imaging::Input input() const { return {picture, imaging::Input::colour}; }
    };

    /// The interval last rendered, which further frames within it share.
    struct Analysed {
        std::size_t frame = 0;
        Neighbours neighbours;
        Motion motion;
    };

    gpu::Dispatcher start_run(const char* name) { return {*gpu::Context::of(device_), pool_, {name}}; }
    Step find_motion(const HeldFrame& from, const HeldFrame& to);

    Device device_;
    FlowOptions options_;
    /// Dropped to free its scratch.
    std::optional<FlowPipeline> flow_;
    /// Whether it has the pyramid of the newest frame.
    bool flow_is_primed_ = false;
    gpu::Pool pool_;
    /// What the pool was filled for.
    Size size_;
    std::deque<HeldFrame> frames_;
    std::optional<Analysed> analysed_;
};

} // namespace parallax::video
