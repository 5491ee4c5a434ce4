// What the engine noticed about its input. Plain values, safe on any thread.
#pragma once

#include <map>
#include <string>

namespace parallax {

struct Finding {
    /// Each with the names of its numbers. Disparities and row errors are in pixels; shares run from 0 to 1.
    enum class Code {
        /// The samples fill only a part of their format's range: first_white, second_white; and first_black
        /// and second_black unless both are 0.
        stretched,
        /// The two frames look unrelated.
        cut,
        /// The disparities that were chosen: minimum, count.
        range_found,
        /// A part of the scene lies beyond the range: share, and the minimum and count that would hold it.
        out_of_range,
        /// The disparities are negative: share.
        swapped,
        /// The pair may be featureless or unrelated: share.
        few_matches,
        /// The rows do not line up as they are matched: row_error.
        unrectified,
        /// The rig was not applied, since the rows line up without it: row_error.
        already_rectified,
        /// Depth rests on a rectification that the pictures may not have had: focal_length.
        assumed_rectification,
        /// The GPU was short of memory, so a rerun may use other bands: memory_limit, in bytes.
        low_memory,
        /// Too little of a map is known for speckle removal: share.
        sparse,
        /// An in-between frame cannot hold the samples above the white that was given: white.
        clipped,
        /// Of the known depths, those with a confidence under 0.2: share. Of all pixels: unknown.
        guessed,
        /// Black margins were found, and left out.
        margins,
        /// The rows were aligned, or as a warning could not be: row_error, which they had before.
        aligned,
        /// Frames of a clip repeat the one before: count, and first, the number of the first.
        repeated,
        /// The learned refinement was skipped, since flow has a mask, or stereo too low a memory limit.
        unrefined,
    };

    Code code = Code::stretched;
    /// Whether the result may be wrong because of it. Otherwise it only says what was done.
    bool warning = false;
    /// One sentence, without a capital or a full stop, that names no flag or keyword.
    std::string text;
    std::map<std::string, double> numbers;
};

/// The enumerator's own name, by which other languages know the code.
constexpr const char* name_of(Finding::Code code) {
    using enum Finding::Code;
    switch (code) {
    case stretched:
        return "stretched";
    case cut:
        return "cut";
    case range_found:
        return "range_found";
    case out_of_range:
        return "out_of_range";
    case swapped:
        return "swapped";
    case few_matches:
        return "few_matches";
    case unrectified:
        return "unrectified";
    case already_rectified:
        return "already_rectified";
    case assumed_rectification:
        return "assumed_rectification";
    case low_memory:
        return "low_memory";
    case sparse:
        return "sparse";
    case clipped:
        return "clipped";
    case guessed:
        return "guessed";
    case margins:
        return "margins";
    case aligned:
        return "aligned";
    case repeated:
        return "repeated";
    case unrefined:
        return "unrefined";
    }
    return "";
}

} // namespace parallax
