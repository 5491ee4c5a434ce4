// The kernels of fields.py and convolution.py, with their gradients. shaders/learned explains the steps.
#include "fields.cuh"

namespace {

constexpr int none = 0, relu = 1, bounded = 2;

PORTABLE float activated(float sum, int activation) {
    return activation == relu      ? fmaxf(sum, 0)
           : activation == bounded ? 2 * tanhf(clamp(sum / 2, -8, 8))
                                   : sum;
}

PORTABLE float activation_slope(float result, int activation) {
    return activation == none ? 1 : activation == relu ? result > 0 : 1 - result * result / 4;
}

/// The slope of a penalty on activations that are very large or saturated, which would stop learning.
PORTABLE float restraint(float result, int activation) {
    return fabsf(result) > (activation == bounded ? 1.98F : 12) ? copysignf(0.05F, result) : 0;
}

template <int count>
PORTABLE void softmax(float* values) {
    float top = values[0], total = 0;
    for (int i = 1; i < count; ++i)
        top = fmaxf(top, values[i]);
    for (int i = 0; i < count; ++i)
        total += values[i] = expf(values[i] - top);
    for (int i = 0; i < count; ++i)
        values[i] /= total;
}

/// One pixel's decision. At a scale of 1 it is the last, as in update.comp.
struct Vote {
    static constexpr int confidence = 11, step = 12, slices = 4;
    int first_slice;
    float channels[4 * slices], gain;
    Vec2 choices[Candidates::count], mean{};

    PORTABLE Vote(Grid grid, Pixel p, Candidates candidates, const Slice* decision, int scale) {
        const bool last = scale == 1;
        const Grid blocks{(grid.height + 1) / 2, (grid.width + 1) / 2};
        first_slice = slices * (last ? 4 * blocks.index({p.image, p.x / 2, p.y / 2}) + p.y % 2 * 2 + p.x % 2
                                     : grid.index(p));
        for (int i = 0; i < slices; ++i)
            unpack(decision[first_slice + i].load(), channels + 4 * i);
        softmax<Candidates::count>(channels);

        for (int i = 0; i < Candidates::count; ++i)
            choices[i] = candidates.at(grid, p, i, 1 + last);
        if (last)
            choices[2] = -1 * bilinear(grid, candidates.second_rival, p.image, p.position() + choices[0]);
        float energy = 0;
        for (int i = 0; i < Candidates::count; ++i) {
            mean = mean + channels[i] * choices[i];
            energy += scale * scale * dot(choices[i], choices[i]);
        }
        gain = (last ? 0.125F : 0.5F) * energy / (energy + 0.1F);
    }
};

/// Four new pixels within an old one, and the shares in them of the 3x3 old flows.
struct Mixture {
    Pixel old;
    int factor, quad, first_slice;
    Vec2 flows[9], means[4]{};
    float shares[4][9];

    PORTABLE Mixture(Grid grid, int item, const float* flow, const Slice* votes, int slices, int times)
        : old(grid.pixel(item / (times * times / 4))), factor(times), quad(item % (times * times / 4)),
          first_slice(grid.index(old) * slices + quad) {
        for (int i = 0; i < 9; ++i) {
            flows[i] = factor * grid.read(flow, source(i));
            float logits[4];
            unpack(votes[slice(i)].load(), logits);
            for (int k = 0; k < 4; ++k)
                shares[k][i] = logits[k];
        }
        for (int k = 0; k < 4; ++k) {
            softmax<9>(shares[k]);
            for (int i = 0; i < 9; ++i)
                means[k] = means[k] + shares[k][i] * flows[i];
        }
    }

    PORTABLE Pixel source(int i) const { return old.moved(i % 3 - 1, i / 3 - 1); }
    PORTABLE int slice(int i) const { return first_slice + i * factor * factor / 4; }
    PORTABLE Pixel target(int k) const {
        return {old.image, factor * old.x + (4 * quad + k) % factor,
                factor * old.y + (4 * quad + k) / factor};
    }
};

} // namespace

/// In place. `residual` may be null.
extern "C" void activate(Slice* sums, const Slice* biases, const Slice* residual, int count, int slices,
                         int activation, void* stream) {
    for_each_item(count, stream, [=] PORTABLE(int item) {
        const Vec4 sum =
            sums[item].load() + biases[item % slices].load() + (residual ? residual[item].load() : Vec4{});
        sums[item].store({activated(sum.x, activation), activated(sum.y, activation),
                          activated(sum.z, activation), activated(sum.w, activation)});
    });
}

/// An item takes several pixels of one slice, and leaves their sum in `bias_parts`.
extern "C" void activate_backward(const Slice* results, const Slice* gradient, Slice* sums_gradient,
                                  Vec4* bias_parts, int count, int parts, int activation, void* stream) {
    for_each_item(parts, stream, [=] PORTABLE(int item) {
        const auto pull = [&](float result, float given) {
            return given * activation_slope(result, activation) +
                   restraint(result, activation) / (4.0F * count);
        };
        Vec4 total{};
        for (int i = item; i < count; i += parts) {
            const Vec4 r = results[i].load(), g = gradient[i].load();
            const Vec4 pulls{pull(r.x, g.x), pull(r.y, g.y), pull(r.z, g.z), pull(r.w, g.w)};
            sums_gradient[i].store(pulls);
            total = total + pulls;
        }
        bias_parts[item] = total;
    });
}

/// `frames` is (batch, 2, 3, height, width). `pictures` gets all first frames, and then all second ones.
extern "C" void prepare(const unsigned char* frames, Vec4* pictures, int batch, int height, int width,
                        void* stream) {
    for_each_item(2 * batch * height * width, stream, [=] PORTABLE(int item) {
        const Grid grid{height, width};
        Pixel p = grid.pixel(item);
        p.image = p.image % batch * 2 + p.image / batch;
        const auto channel = [&](Pixel at, int c) {
            return frames[grid.index(at, 3) + c * grid.area()] / 255.0F;
        };
        const auto luma = [&](Pixel at) {
            return 0.299F * channel(at, 0) + 0.587F * channel(at, 1) + 0.114F * channel(at, 2);
        };
        const float own = luma(p);
        float mean = 0, squares = 0;
        for (int i = 0; i < 25; ++i) {
            const float difference = own - luma(p.moved(i % 5 - 2, i / 5 - 2));
            mean += difference / 25;
            squares += difference * difference / 25;
        }
        const auto ratio = [&](int c) { return 2 * logf((channel(p, c) + 0.03F) / (channel(p, 1) + 0.03F)); };
        pictures[item] = {logf(own + 0.03F) + 1, ratio(0), ratio(2),
                          mean / sqrtf(squares - mean * mean + 6e-5F)};
    });
}

extern "C" void inspect(const Vec4* source, const Vec4* target, const float* flow, const float* check,
                        const float* reference, Slice* evidence, int batch, int height, int width, int reach,
                        int by_confidence, void* stream) {
    for_each_item(batch * height * width, stream, [=] PORTABLE(int item) {
        const Grid grid{height, width};
        const Pixel p = grid.pixel(item);
        const Vec2 own = grid.read(flow, p), landing = p.position() + own;
        Vec2 expected{}, slope{};
        for (int i = 0; i < 4; ++i) {
            expected = expected + 0.25F * grid.read(reference, neighbour(p, i, reach));
            slope = slope + 0.5F * grid.read(source, neighbour(p, i, 1)).w * neighbour({}, i, 1).position();
        }
        const Vec4 change = bilinear(grid, target, p.image, landing) + -1 * source[item];
        const float miss =
            by_confidence ? implied_miss(check[item]) : length(own + bilinear(grid, check, p.image, landing));
        const Vec2 offset = signed_log(4 * (own - expected));
        const Vec2 normal_flow = signed_log(-4 * change.w / (dot(slope, slope) + 0.3F) * slope);
        evidence[2 * item].store(
            {logf(1 + miss), recolouring(change), fabsf(change.w), grid.leaves_frame(landing)});
        evidence[2 * item + 1].store({offset.x, offset.y, normal_flow.x, normal_flow.y});
    });
}

extern "C" void update(const float* flow, const float* first_rival, const float* second_rival,
                       const Slice* decision, float* updated, float* confidence, int batch, int height,
                       int width, int scale, void* stream) {
    for_each_item(batch * height * width, stream, [=] PORTABLE(int item) {
        const Grid grid{height, width};
        const Pixel p = grid.pixel(item);
        const Vote vote(grid, p, {flow, first_rival, second_rival}, decision, scale);
        grid.write(updated, p,
                   vote.mean + vote.gain * Vec2{vote.channels[Vote::step], vote.channels[Vote::step + 1]});
        confidence[item] = vote.channels[Vote::confidence];
    });
}

/// The second rival, the neighbours and the step's gain count as constants.
extern "C" void update_backward(const float* flow, const float* first_rival, const float* second_rival,
                                const Slice* decision, const float* gradient,
                                const float* confidence_gradient, float* flow_gradient, float* rival_gradient,
                                Slice* decision_gradient, int batch, int height, int width, int scale,
                                void* stream) {
    for_each_item(batch * height * width, stream, [=] PORTABLE(int item) {
        const Grid grid{height, width};
        const Pixel p = grid.pixel(item);
        const Vote vote(grid, p, {flow, first_rival, second_rival}, decision, scale);
        const Vec2 pull = grid.read(gradient, p);
        grid.write(flow_gradient, p, vote.channels[0] * pull);
        grid.write(rival_gradient, p, vote.channels[1] * pull);

        float channels[4 * Vote::slices]{};
        for (int i = 0; i < Candidates::count; ++i)
            channels[i] = vote.channels[i] * dot(vote.choices[i] - vote.mean, pull);
        channels[Vote::confidence] = confidence_gradient[item];
        channels[Vote::step] = vote.gain * pull.x;
        channels[Vote::step + 1] = vote.gain * pull.y;
        for (int i = 0; i < Vote::slices; ++i)
            decision_gradient[vote.first_slice + i].store(pack(channels + 4 * i));
    });
}

extern "C" void upsample(const float* flow, const Slice* votes, float* upsampled, int batch, int height,
                         int width, int slices, int factor, void* stream) {
    for_each_item(batch * height * width * factor * factor / 4, stream, [=] PORTABLE(int item) {
        const Mixture mixture({height, width}, item, flow, votes, slices, factor);
        for (int k = 0; k < 4; ++k)
            Grid{factor * height, factor * width}.write(upsampled, mixture.target(k), mixture.means[k]);
    });
}

/// Both gradients must start at zero.
extern "C" void upsample_backward(const float* flow, const Slice* votes, const float* gradient,
                                  float* flow_gradient, Slice* votes_gradient, int batch, int height,
                                  int width, int slices, int factor, void* stream) {
    for_each_item(batch * height * width * factor * factor / 4, stream, [=] PORTABLE(int item) {
        const Grid grid{height, width};
        const Mixture mixture(grid, item, flow, votes, slices, factor);
        Vec2 pulls[4];
        for (int k = 0; k < 4; ++k)
            pulls[k] = Grid{factor * height, factor * width}.read(gradient, mixture.target(k));
        for (int i = 0; i < 9; ++i) {
            float logits[4];
            Vec2 pull{};
            for (int k = 0; k < 4; ++k) {
                logits[k] = mixture.shares[k][i] * dot(mixture.flows[i] - mixture.means[k], pulls[k]);
                pull = pull + factor * mixture.shares[k][i] * pulls[k];
            }
            votes_gradient[mixture.slice(i)].store(pack(logits));
            accumulate(flow_gradient[grid.index(mixture.source(i), 2)], pull.x);
            accumulate(flow_gradient[grid.index(mixture.source(i), 2) + grid.area()], pull.y);
        }
    });
}
