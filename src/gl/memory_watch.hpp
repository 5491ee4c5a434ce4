// Learning that the driver has run out of memory.
#pragma once

#include "core/fail.hpp"

#include <epoxy/gl.h>

#include <vector>

namespace parallax::gl {

/// Pipelines catch it, to free their scratch and to say which of their options to lower.
class OutOfMemory : public Error {
public:
    static constexpr std::string_view default_advice = "use smaller images";

    explicit OutOfMemory(const std::string& wanted, std::string_view advice = default_advice,
                         bool belated = false)
        : Error(Kind::out_of_memory, concat("the GPU has no room for ", wanted, "; ", advice)),
          wanted_(wanted), belated_(belated) {}

    OutOfMemory advising(std::string_view advice) const { return OutOfMemory(wanted_, advice, belated_); }
    /// It happened before the watch, and may have cost an input. So trying again would not mend the result.
    bool is_belated() const { return belated_; }

private:
    std::string wanted_;
    bool belated_;
};

/// Spans calls that may need memory. A driver may grant storage at once and fail only when it is first used,
/// and then says so through glGetError alone. A pending error of the host's could hide that, so the watch
/// sets those aside and raises them again when it ends. Steady frames have no watch, since it flushes.
class MemoryWatch {
public:
    explicit MemoryWatch(bool active = true);
    MemoryWatch(const MemoryWatch&) = delete;
    MemoryWatch& operator=(const MemoryWatch&) = delete;
    ~MemoryWatch();

    /// Throws OutOfMemory if GL_OUT_OF_MEMORY has been raised. One from before the watch counts too: it may
    /// have cost an upload or a pass that this result rests on.
    template <class... Parts>
    void require_room_for(const Parts&... wanted) {
        if (active_ && ran_out())
            throw OutOfMemory(concat(wanted...), OutOfMemory::default_advice, ran_out_before_);
    }

private:
    bool ran_out();

    bool active_;
    bool ran_out_before_ = false;
    std::vector<GLenum> set_aside_;
};

} // namespace parallax::gl
