// Belief propagation (Felzenszwalb, Huttenlocher), for the pixels of one colour of a checkerboard. With SEND they
// send their four messages, and with WRITE_BELIEFS their beliefs are stored. A team of lanes has one pixel, with
// WORDS words of four cells in each lane. A vec4 of one cell holds the four directions.
// variant: LANES=32 WORDS=2 FINEST=1 SEND=1 WRITE_BELIEFS=1 FLOAT_MESSAGES=0
// variant: LANES=128 WORDS=4 FINEST=0 SEND=1 WRITE_BELIEFS=0 FLOAT_MESSAGES=1
// variant: LANES=4 WORDS=1 FINEST=1 SEND=0 WRITE_BELIEFS=1 FLOAT_MESSAGES=0
#include "gpu/unroll.glsl"
#include "stereo/belief_data.glsl"
#include "stereo/guide.glsl"
#include "stereo/paths.glsl"

#define PENALTY float
#include "stereo/smoothness.glsl"
#define LANE_VALUE vec4
#include "stereo/lanes.glsl"

uniform sampler2D guide;
uniform int level;
uniform int parity;
// Where the incoming messages are: 0 at this level, 1 at the coarser one, and -1 nowhere yet.
uniform int source_shift;
// How many lanes away a cell can still be cheaper to step from than to jump from.
uniform int lane_reach;
// From a belief to a result.
uniform float gain;

#if FLOAT_MESSAGES
#define Message vec4
#define Choice bvec4
#define encode(values) (values)
#define decode(message) (message)
#else
#define Message uvec2
#define Choice bvec2
uniform float message_scale;

uvec2 encode(vec4 values) {
    uvec4 bits = floatBitsToUint(values * message_scale + rounding_offset);
    return bitfieldInsert(bits.xz, bits.yw, 16, 16);
}

vec4 decode(uvec2 message) {
    return vec4(message & 0xffffu, message >> 16).xzyw * (1.0 / message_scale);
}
#endif

layout(std430) readonly buffer Incoming { Message incoming[]; };
#if SEND
layout(std430) writeonly buffer Outgoing { Message outgoing[]; };
#endif
#if WRITE_BELIEFS
layout(std430) restrict writeonly buffer Beliefs { uint beliefs[]; };
#endif

const int cells = 4 * WORDS;
const float infinite_cost = 1e9;
// In a result. Higher beliefs are all lowered alike, so that the upper half of a byte is left for the others.
const float max_winning_cost = 127.0;

// Of what a pixel receives from this direction. A level that seeds another keeps all four for each pixel. The
// finest keeps one for each edge between two pixels, since a message is not read again after the reply is sent.
int message_index(ivec2 position, int width, int direction, int word, bool finest) {
    ivec2 owner = min(position, position + path_direction(direction) * int(finest));
    int pixel = owner.y * width + owner.x;
    int slot = mix(4 * pixel + direction, 2 * pixel + direction / 2, finest);
    return (slot * WORDS + word) * (depth / cells) + lane_index();
}

float belief[cells];
vec4 messages[cells];

void receive(ivec2 position, bool wanted) {
    int shift = max(source_shift, 0);
    ivec2 source = position >> shift;
    ivec2 source_size = (size + shift) >> shift;
    for (int word = 0; word < WORDS; ++word) {
        int first_cell = lane_index() * cells + 4 * word;
        // Reading the first element and discarding it costs less than a branch, which would delay the next read.
        vec4 data = data_term(position * int(wanted), first_cell / 4 * int(wanted));
        mat4 received;
        for (int direction = 0; direction < 4; ++direction) {
            ivec2 sender = source + path_direction(direction);
            bool sent = all(bvec3(wanted, source_shift >= 0, inside(sender, source_size)));
            int index = message_index(source, source_size.x, direction, word, FINEST != 0 && shift == 0);
            Message message = incoming[index * int(sent)];
            received[direction] = decode(mix(Message(0), message, Choice(sent)));
        }
        received = transpose(received);
        for (int k = 0; k < 4; ++k) {
            vec4 four = received[k];
            messages[4 * word + k] = four;
            float sum = data[k] + (four.x + four.y) + (four.z + four.w);
            belief[4 * word + k] = mix(infinite_cost, sum, first_cell + k < count);
        }
    }
}

vec4 jump_penalties(ivec2 position) {
    ivec3 colour = guide_levels(guide, origin + (position << level));
    vec4 jumps;
    for (int direction = 0; direction < 4; ++direction) {
        ivec2 neighbour = position + path_direction(direction);
        int edge = largest_step(colour, guide_levels(guide, origin + (neighbour << level)));
        jumps[direction] = jump_penalty_across(float(edge));
    }
    return jumps;
}

// The distance transform runs up and down each lane's own cells, and then takes in the ends of other lanes.
void compose_messages(vec4 jumps) {
    vec4 least = vec4(infinite_cost);
    for (int i = 0; i < cells; ++i) {
        messages[i] = belief[i] - messages[i];
        least = min(least, messages[i]);
    }
    for (int i = 1; i < cells; ++i)
        messages[i] = min(messages[i], messages[i - 1] + step_penalty);
    for (int i = cells - 2; i >= 0; --i)
        messages[i] = min(messages[i], messages[i + 1] + step_penalty);

    least = exchange(messages[0], messages[cells - 1], least);
    vec4 below = vec4(infinite_cost);
    vec4 above = vec4(infinite_cost);
    for (int distance = 1; distance <= lane_reach; ++distance) {
        float steps = step_penalty * float((distance - 1) * cells + 1);
        vec4 last = last_of_lane_below(distance) + steps;
        vec4 first = first_of_lane_above(distance) + steps;
        below = mix(below, min(below, last), bvec4(lane_index() >= distance));
        above = mix(above, min(above, first), bvec4(lane_index() + distance < LANES));
    }
    for (int i = 0; i < cells; ++i) {
        vec4 outside = min(below + step_penalty * float(i), above + step_penalty * float(cells - 1 - i));
        messages[i] = min(min(messages[i], outside) - least, jumps);
    }
}

void main() {
    ivec2 position = ivec2(team_index(), gl_WorkGroupID.y);
    position.x = 2 * position.x + ((position.y + parity) & 1);
    bool wanted = position.x < size.x && lane_index() * cells < depth;
    receive(position, wanted);

#if WRITE_BELIEFS
    float least = infinite_cost;
    for (int i = 0; i < cells; ++i)
        least = min(least, belief[i]);
    float excess = max(gain * exchange(vec4(0.0), vec4(0.0), vec4(least)).x - max_winning_cost, 0.0);
    for (int word = 0; word < WORDS; ++word) {
        vec4 four = vec4(belief[4 * word], belief[4 * word + 1], belief[4 * word + 2], belief[4 * word + 3]);
        if (wanted)
            beliefs[volume_index(position, 4, lane_index() * WORDS + word)] =
                pack_cells(gain * four - excess);
    }
#endif
#if SEND
    compose_messages(jump_penalties(position));
    for (int word = 0; word < WORDS; ++word) {
        mat4 sent = transpose(
            mat4(messages[4 * word], messages[4 * word + 1], messages[4 * word + 2], messages[4 * word + 3]));
        for (int direction = 0; direction < 4; ++direction) {
            ivec2 neighbour = position + path_direction(direction);
            if (wanted && inside(neighbour, size))
                outgoing[message_index(neighbour, size.x, direction ^ 1, word, FINEST != 0)] =
                    encode(sent[direction]);
        }
    }
#endif
}
