#include "stereo/stages.hpp"

namespace parallax::stereo {
namespace {

using gpu::reads;
using gpu::updates;
using gpu::writes;

// A workgroup's share in block_match.comp.
constexpr int rows = 15;
constexpr int columns = 128;
constexpr int strip = 8;
// Its sums stay within what pairs.glsl can compare.
constexpr int widest_paired_window = 15;

/// Whole tiles of rows with the window's margins, and a last texel whose four responses are all outside.
Size response_size(const BlockMatcher& matcher, Size image) {
    return {image.width + 3, ceil_div(image.height, rows) * rows + matcher.window - 1};
}

gpu::TextureLease prefilter(gpu::Dispatcher& gpu, const BlockMatcher& matcher,
                            const imaging::Input& picture) {
    auto responses = gpu.texture(GL_R32UI, response_size(matcher, picture.size));
    gpu.dispatch({
        .label = "prefilter",
        .shader = "stereo/prefilter.comp",
        .defines = {{"NORMALISED", matcher.prefilter == BlockMatcher::Prefilter::normalised}},
        .resources = {reads("picture", picture), writes("responses", responses)},
        .uniforms = {{"encoding", picture.encoding}, {"cap", matcher.cap}, {"top", matcher.window / 2}},
        .extent = responses.size,
    });
    return responses;
}

} // namespace

void match_blocks(gpu::Dispatcher& gpu, const BlockMatcher& matcher, const Selection& selection,
                  DisparityRange range, const Pair& pair, const Matches& matches) {
    const auto left = prefilter(gpu, matcher, pair.left);
    const auto right = prefilter(gpu, matcher, pair.right);
    gpu.dispatch({
        .label = "block matching",
        .shader = "stereo/block_match.comp",
        .defines = {{"WINDOW", matcher.window},
                    {"SHORT_COLUMNS", 2 * matcher.cap * matcher.window < 1023},
                    {"WIDE_SUMS", matcher.window > widest_paired_window},
                    {"RIGHT_KEYS", static_cast<bool>(matches.right_keys)},
                    {"UNIQUENESS", selection.uniqueness > 0},
                    {"MARGINS", static_cast<bool>(matches.margins)}},
        .resources = {reads("left_responses", left), reads("right_responses", right),
                      writes("disparities", matches.disparities), writes("margins", matches.margins),
                      updates("right_keys", matches.right_keys)},
        .uniforms = {{"minimum", range.minimum},
                     {"count", range.count},
                     {"texture_threshold", matcher.texture_threshold},
                     {"uniqueness", selection.uniqueness},
                     {"subpixel", selection.subpixel}},
        .extent = pair.left.size,
        .tile = {(columns - matcher.window + 1) / strip * strip, rows},
        .operations = (20 + 2 * matcher.window) * range.count,
    });
}

std::size_t block_matching_bytes(const BlockMatcher& matcher, Size size) {
    return 2 * sizeof(std::uint32_t) * response_size(matcher, size).area();
}

} // namespace parallax::stereo
