// Three frames that go round, and the flows that the shared engine finds between them.
#pragma once

#include "engine/support.hpp"

#include <array>

namespace parallax::test {

struct Clip {
    std::array<Image, 3> frames{scene(0), scene(2), scene(5)};

    FrameView frame(std::size_t index) const { return view_of(frames.at(index % frames.size())); }
    FlowPair pair(std::size_t index = 0) const { return {frame(index), frame(index + 1)}; }
    Image flow(std::size_t index = 0) const {
        return shared_engine().flow(pair(index), FlowOptions(Preset::fast)).flow.image();
    }
};

} // namespace parallax::test
