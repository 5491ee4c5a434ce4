// The kernel of fields.Spread, with its gradient. shaders/learned/spread.comp explains the step itself.
#include "fields.cuh"

namespace {

constexpr int slices = 4, arms = 12;
constexpr float ridge = 3;

/// The affinity's first slice weighs a tap's traits. The others are the key, whose last channel is trust.
struct Listener {
    Grid grid;
    Pixel p;
    const float* flow;
    const Slice* affinity;
    Vec4 query, key[slices - 1];
    Vec2 own;

    PORTABLE Listener(Grid size, int item, const float* flows, const Slice* affinities)
        : grid(size), p(grid.pixel(item)), flow(flows), affinity(affinities),
          query(affinity[slices * item].load()), own(grid.read(flow, p)) {
        for (int i = 1; i < slices; ++i)
            key[i - 1] = affinity[slices * item + i].load();
    }

    PORTABLE float own_vote() const { return key[slices - 2].w; }

    struct Tap {
        int first_slice;
        Vec2 offset, change;
        Vec4 traits, differences[slices - 1];
        float vote;
    };

    /// Calls `visit` with each of the 48 taps.
    template <class Visit>
    PORTABLE void listen(Visit visit) const {
        constexpr int offsets[arms][2] = {{1, 1}, {2, 0},  {2, 3},  {4, 2},  {1, 5},   {7, 0},
                                          {6, 6}, {10, 3}, {4, 12}, {15, 0}, {14, 12}, {7, 22}};
#pragma unroll
        for (const auto& offset : offsets)
            for (int turn = 0, x = offset[0], y = offset[1]; turn < 4; ++turn) {
                visit(tap(x, y));
                const int old_x = x;
                x = -y;
                y = old_x;
            }
    }

    PORTABLE Tap tap(int right, int down) const {
        const Pixel other = p.moved(right, down);
        Tap tap{slices * grid.index(other), Pixel{0, right, down}.position(), grid.read(flow, other) - own};
        const Vec2 change = tap.change, theirs = own + change;
        tap.traits = {1, 0.5F * logf(right * right + down * down), logf(1 + 4 * length(change)),
                      logf(1 + length(theirs)) - logf(1 + length(own))};
        tap.vote = dot(query, tap.traits);
        for (int i = 1; i < slices; ++i) {
            const Vec4 slice = affinity[tap.first_slice + i].load();
            Vec4& difference = tap.differences[i - 1] = slice + -1 * key[i - 1];
            if (i == slices - 1) {
                tap.vote += slice.w;
                difference.w = 0;
            }
            tap.vote -= dot(difference, difference);
        }
        return tap;
    }
};

/// A weighted least-squares plane through the taps' changes of flow, with a ridge on its slope.
struct Fit {
    Vec2 centroid, mean, slope_x, slope_y;
    /// The centroid, divided by the taps' covariance.
    Vec2 lever;
    /// The logarithm of the softmax's denominator.
    float normaliser;

    PORTABLE explicit Fit(const Listener& listener) {
        Vec4 first{}, second{0, 0, 0, 1}, mixed{};
        float top = listener.own_vote();
        listener.listen([&](const Listener::Tap& tap) {
            const float higher = fmaxf(top, tap.vote), kept = expf(top - higher);
            const float weight = expf(tap.vote - higher);
            const float x = tap.offset.x, y = tap.offset.y, u = tap.change.x, v = tap.change.y;
            first = kept * first + weight * Vec4{x, y, u, v};
            second = kept * second + weight * Vec4{x * x, x * y, y * y, 1};
            mixed = kept * mixed + weight * Vec4{x * u, x * v, y * u, y * v};
            top = higher;
        });
        normaliser = top + logf(second.w);
        const float scale = 1 / second.w;
        centroid = scale * Vec2{first.x, first.y};
        mean = scale * Vec2{first.z, first.w};

        const float xx = scale * second.x - centroid.x * centroid.x + ridge;
        const float xy = scale * second.y - centroid.x * centroid.y;
        const float yy = scale * second.z - centroid.y * centroid.y + ridge;
        const float inverse = 1 / (xx * yy - xy * xy);
        const Vec2 with_x = scale * Vec2{mixed.x, mixed.y} - centroid.x * mean;
        const Vec2 with_y = scale * Vec2{mixed.z, mixed.w} - centroid.y * mean;
        slope_x = inverse * (yy * with_x - xy * with_y);
        slope_y = inverse * (xx * with_y - xy * with_x);
        lever = inverse * Vec2{yy * centroid.x - xy * centroid.y, xx * centroid.y - xy * centroid.x};
    }

    PORTABLE Vec2 along(Vec2 step) const { return step.x * slope_x + step.y * slope_y; }
    PORTABLE Vec2 at(Vec2 offset) const { return mean + along(offset - centroid); }
    /// How much the result follows a tap's flow, for each unit of its share.
    PORTABLE float leverage(Vec2 offset) const { return 1 - dot(offset - centroid, lever); }
    /// And how it moves with a tap's vote.
    PORTABLE Vec2 influence(Vec2 offset, Vec2 change) const {
        return leverage(offset) * (change - at(offset)) + ridge * along(lever);
    }
};

} // namespace

/// `fits` gets eleven floats for each pixel, for the gradient.
extern "C" void spread(const float* flow, const Slice* affinity, float* result, float* fits, int batch,
                       int height, int width, void* stream) {
    for_each_item(batch * height * width, stream, [=] PORTABLE(int item) {
        const Listener listener({height, width}, item, flow, affinity);
        const Fit fit(listener);
        listener.grid.write(result, listener.p, listener.own + fit.at({}));
        reinterpret_cast<Fit*>(fits)[item] = fit;
    });
}

/// The taps' flows and traits count as constants. `affinity_gradient` must start at zero.
extern "C" void spread_backward(const float* flow, const Slice* affinity, const float* fits,
                                const float* gradient, float* flow_gradient, Vec4* affinity_gradient,
                                int batch, int height, int width, void* stream) {
    for_each_item(batch * height * width, stream, [=] PORTABLE(int item) {
        const Grid grid{height, width};
        const Listener listener(grid, item, flow, affinity);
        const Fit fit = reinterpret_cast<const Fit*>(fits)[item];
        const Vec2 pull = grid.read(gradient, listener.p);
        const float own_share = expf(listener.own_vote() - fit.normaliser);
        grid.write(flow_gradient, listener.p, own_share * fit.leverage({}) * pull);

        Vec4 own[slices]{};
        own[slices - 1].w = own_share * dot(fit.influence({}, {}), pull);
        listener.listen([&](const Listener::Tap& tap) {
            const float share = expf(tap.vote - fit.normaliser);
            const float slope = share * dot(fit.influence(tap.offset, tap.change), pull);
            // Most taps have no say, and their atomic additions would take most of the time.
            if (share < 1e-4F)
                return;
            own[0] = own[0] + slope * tap.traits;
            for (int i = 1; i < slices; ++i) {
                const Vec4 towards = 2 * slope * tap.differences[i - 1];
                own[i] = own[i] + towards;
                accumulate(affinity_gradient[tap.first_slice + i],
                           Vec4{0, 0, 0, i == slices - 1 ? slope : 0} + -1 * towards);
            }
        });
        for (int i = 0; i < slices; ++i)
            accumulate(affinity_gradient[slices * item + i], own[i]);
    });
}
