// Motion search: each patch takes the best of the coarser level's flows around it, and descends from there.
// variant: PATCH=8 TEAM=8 HAS_GUESS=0 MASKED=0
// variant: PATCH=5 TEAM=4 HAS_GUESS=1 MASKED=1
#include "flow/patch_match.glsl"

#if HAS_GUESS
uniform sampler2D guess;
uniform float guess_scale;
// In pixels. Some files mark an unknown flow by a huge one.
const float longest_guess = 1e6;

vec2 guessed_flow() {
    vec2 flow = texelFetch(guess, min(ivec2(centre / guess_scale), textureSize(guess, 0) - 1), 0).xy;
    bool known = is_finite(flow.x + flow.y) && length(flow) < longest_guess;
    return known ? flow * (direction() == 0 ? guess_scale : -guess_scale) : prior;
}
#endif

void main() {
    locate_patch();
    load_patch();

    Match best = evaluate(prior);
    for (int i = 0; i < 4; ++i)
        consider(prior_neighbours[i], prior, best);
#if HAS_GUESS
    // Leaving the frame has a fixed cost, at which any wild guess would beat a weak match.
    vec2 guessed = guessed_flow();
    consider(in_frame(centre + guessed) ? guessed : prior, prior, best);
#endif
    search_at_random(prior, best);
    descend_and_store(best);
}
