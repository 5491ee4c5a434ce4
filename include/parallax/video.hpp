// Slow motion and scene cuts, both from optical flow.
//
// Ownership: each class owns its scratch memory and is move-only; textures are only borrowed for a call.
// Threading and host state: as their Device. Units: time counts frames, from 0 at the first.
// Row order: results have the inputs' row order.
#pragma once

#include <parallax/flow.hpp>

#include <memory>

namespace parallax {

/// Tells a cut from fast motion by whether the flow finds the first frame's detail again in the second.
class PARALLAX_API CutDetector {
public:
    explicit CutDetector(Device& device);
    CutDetector(CutDetector&& other) noexcept;
    CutDetector& operator=(CutDetector&& other) noexcept;
    ~CutDetector();

    /// `flow` is GL_RG32F, from the first frame to the second. Waits for the GPU.
    bool is_cut(TextureView first, TextureView second, TextureView flow);

private:
    struct State;
    std::unique_ptr<State> state_;
};

/// Makes the frames between two others from both flows, taking what one frame hides from the other. Across a
/// scene cut it repeats the nearer frame.
class PARALLAX_API FrameInterpolator {
public:
    explicit FrameInterpolator(Device& device, const FlowOptions& options = FlowOptions());
    FrameInterpolator(FrameInterpolator&& other) noexcept;
    FrameInterpolator& operator=(FrameInterpolator&& other) noexcept;
    ~FrameInterpolator();

    /// Appends a copy of a grey or colour frame and finds its motion, without waiting. The last four are
    /// held. `white` is for data that fills only a part of its range, such as 4095 / 65535; results keep that
    /// scale.
    void push(TextureView frame, float white = 1);
    /// Forgets all frames. Needed before a frame of another size.
    void restart();

    /// Queues the picture at `time`, which must lie within the frames held, and returns without waiting.
    /// Motion follows a curve if the frames before and after those two are held too, so push one frame ahead.
    /// The target has the frames' size, and is GL_R or GL_RGBA of 8, 16, 16F or 32F. Floats are not clamped,
    /// so beside a hard edge they can overshoot black and white.
    void render(double time, TextureView target);
    /// Whether there is a cut between this frame and the next, which must both be held. Waits for the GPU.
    bool is_cut_after(std::size_t frame);

    /// Restarts, uploads, runs, waits and downloads. The result is RGB if either frame is, and of the wider
    /// type.
    Image run(const Image& first, const Image& second, double time);

private:
    struct State;
    State& state() const;
    std::unique_ptr<State> state_;
};

} // namespace parallax
