// A caller's frame on the GPU, and the value range in which a pair is matched.
#pragma once

#include "core/exposure.hpp"
#include "engine/lane.hpp"
#include "imaging/unpack.hpp"

namespace parallax::engine {

/// Names what a pipeline was given, without keeping it alive.
struct FrameKey {
    std::uint64_t id = 0;
    ValueRange range;
    friend bool operator==(const FrameKey&, const FrameKey&) = default;
};

class Frame {
public:
    Frame(std::shared_ptr<Lane> lane, const FrameView& view);

    // These are fixed before any job sees the frame.
    Size size;
    /// As it is unpacked, so YUV has become RGB or grey.
    PixelLayout layout;
    SampleFormat format;
    /// Given, or implied by the layout.
    std::optional<ValueRange> range;
    /// Why the view could not be taken.
    std::optional<Error> refusal;
    /// Of the job that unpacks it.
    std::shared_ptr<Ticket> arrival = std::make_shared<Ticket>();

    // The rest is for the engine's thread.
    void unpack(const gl::BufferRef& buffer, const imaging::FrameLayout& samples);
    bool has_arrived() const { return !refusal && !arrival->failure; }
    /// Throws if the frame failed to arrive.
    const imaging::Picture& picture() const;

    /// With `wanted` running from 0 to 1. Integers are clipped to it unless `as_floats`.
    const imaging::Picture& stretched(ValueRange wanted, bool as_floats = false);
    FrameKey key(ValueRange wanted) const { return {id_, wanted}; }

    /// Returns whether the GPU must be waited for before `exposure`. The first request's mask holds.
    bool request_exposure(Ticket& ticket, const gl::TextureRef& mask = {});
    const Exposure& exposure();

private:
    std::shared_ptr<Lane> lane_;
    std::uint64_t id_;
    imaging::Picture picture_;
    std::optional<ValueRange> stretched_range_;
    imaging::Picture stretched_;
    std::optional<Readback> picked_;
    std::optional<Exposure> exposure_;
};

struct FramePair {
    std::shared_ptr<Frame> first, second;

    /// On the caller's thread: throws unless they are two pictures of one size.
    void validate() const;

    /// Returns whether the GPU must be waited for before `ranges`, which then heed only what is inside the
    /// masks.
    bool request_ranges(Ticket& ticket, const FramePair& masks = {}) const;
    /// Reports those that were found, if they are not the formats' own.
    std::pair<ValueRange, ValueRange> ranges(Lane& lane, Report& report) const;
};

/// Empty for null.
gl::TextureRef texture_of(const std::shared_ptr<Frame>& frame);
/// As a grey picture in the same memory; nothing if it has none.
std::optional<FrameView> alpha_of(const FrameView& view);

Finding cut_finding();

} // namespace parallax::engine
