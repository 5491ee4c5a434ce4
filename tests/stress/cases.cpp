#include "stress/cases.hpp"

#include "flow/estimate.hpp"
#include "gpu/context.hpp"
#include "stress/options.hpp"
#include "stress/pictures.hpp"
#include "support/gpu.hpp"
#include "support/waves.hpp"

#include <parallax/video.hpp>

#include <iostream>

namespace parallax::test {
namespace {

template <class... Parts>
void expect(bool holds, const Parts&... complaint) {
    if (!holds)
        throw std::logic_error(concat(complaint...));
}

TextureView view(const gl::Texture& texture) {
    return {texture.ref().id};
}

/// An output, and the values that it may hold.
struct Target {
    std::string name;
    gl::TextureShape shape;
    float low = 0;
    float high = 1;
    bool may_be_unknown = false;
    bool wanted = true;

    void check(const Image& result) const {
        if (result.type() != SampleType::f32)
            return;
        int index = 0;
        for (const float value : result.samples<float>()) {
            const int pixel = index++ / result.channels();
            if (!(value >= low && value <= high) && !(may_be_unknown && value == unknown))
                expect(false, "the ", name, " is ", value, " at ", pixel % result.width(), ',',
                       pixel / result.width(), ", not from ", low, " to ", high);
        }
    }
};

using Views = std::vector<TextureView>;

class Case {
public:
    explicit Case(unsigned seed) : dice_(seed), seed_(seed) {}

    Outcome run() {
        const auto method =
            dice_.one_of({&Case::flow, &Case::flow, &Case::flow, &Case::stereo, &Case::stereo, &Case::stereo,
                          &Case::stereo, &Case::stereo, &Case::refinement, &Case::interpolation});
        return (this->*method)();
    }

private:
    Outcome flow() {
        FlowOptions options;
        dice_.note("task", "flow");
        const Size size = draw_size(dice_, draw_options(dice_, options));
        const Frames frames(dice_, size);
        const bool pushed = dice_.note("pushed", dice_.one_in(4));
        const float reach = dice_.note("guess", dice_.one_of({0.0F, 0.0F, 0.0F, 5.0F, 300.0F, 1e30F}));
        const Texture guess = reach > 0 ? device_.upload(draw_map(dice_, size, 2, -reach, reach)) : Texture();
        // Motion may leave the frame, but not by more than a few patches of the coarsest level.
        const int coarsest = flow::choose_levels(size, options).coarsest;
        const auto far = static_cast<float>(2 * std::max(size.width, size.height) + (64 << coarsest));
        targets_ = {{"flow", {GL_RG32F, size}, -far, far},
                    {"backward", {GL_RG32F, size}, -far, far, false, dice_.note("backward", dice_.one_in(3))},
                    confidence(size)};
        if (pushed)
            dice_.withdraw("differ in size");

        FlowPipeline pipeline(device_);
        return judge(pipeline, options, [&](const Views& views) {
            const FlowTargets targets{views[0], views[1], views[2]};
            if (!pushed)
                return pipeline.run(view(frames[0]), view(frames[1]), targets, guess);
            pipeline.restart();
            for (int frame = 0; frame < 3; ++frame)
                expect(pipeline.push(view(frames[frame]), targets, guess) == (frame > 0), "push miscounts");
        });
    }

    Outcome stereo() {
        StereoOptions options;
        dice_.note("task", "stereo");
        const Size size = draw_size(dice_, draw_options(dice_, options));
        const Frames frames(dice_, size);
        const bool surveyed = dice_.note("surveyed", dice_.one_in(20));
        // From too little, through bands, to the whole volume.
        if (dice_.one_in(3)) {
            const auto cells = static_cast<float>(size.area() * (options.range.count + 16));
            const auto bytes = static_cast<std::size_t>(cells * std::exp2(dice_.between(0.0F, 4.0F)));
            options.memory_limit = dice_.note("memory limit", bytes);
            may_lack_memory_ = true;
        }
        targets_ = {disparity(size, options), confidence(size)};

        StereoPipeline pipeline(device_);
        return judge(pipeline, options, [&](const Views& views) {
            pipeline.run(view(frames[0]), view(frames[1]), {views[0], views[1]});
            expect(pipeline.gpu_memory_bytes() <= options.memory_limit, "the pipeline holds ",
                   pipeline.gpu_memory_bytes(), " bytes, which is over its limit");
            if (surveyed) {
                StereoOptions found;
                found.range = pipeline.survey(view(frames[0]), view(frames[1])).range;
                found.validate();
            }
        });
    }

    Outcome refinement() {
        StereoOptions options;
        dice_.note("task", "refinement");
        draw_range(dice_, options.range);
        const Size size = draw_size(dice_, draw_refinement(dice_, options));
        if (options.refinement == Refinement())
            options.refinement.fill.emplace();
        dice_.offer("no refinement", "no stage", [&] { options.refinement = {}; });
        const Frames frames(dice_, size);
        dice_.withdraw("differ in size");
        dice_.withdraw("grey, RGB or RGBA");
        bool two_maps = options.refinement.consistency.has_value();
        dice_.offer_value("right image's disparity", two_maps, !two_maps);
        const auto low = static_cast<float>(options.range.minimum);
        const auto high = static_cast<float>(options.range.minimum + options.range.count - 1);
        const Texture left = device_.upload(draw_map(dice_, size, 1, low, high));
        const Texture right = device_.upload(draw_map(dice_, size, 1, low, high));
        targets_ = {disparity(size, options)};
        targets_[0].name = "target";

        StereoPipeline pipeline(device_);
        return judge(pipeline, options, [&](const Views& views) {
            pipeline.refine(left, view(frames[0]), views[0], two_maps ? right : TextureView());
        });
    }

    Outcome interpolation() {
        FlowOptions options;
        dice_.note("task", "interpolation");
        const int count = dice_.note("frames", dice_.between(2, 5));
        const Size size = draw_size(dice_, count * (2000 + draw_options(dice_, options)));
        const Frames frames(dice_, size);
        float time = static_cast<float>(count) - 1.5F;
        dice_.vary("time", time, std::max(0.0F, count - 4.0F), count - 1.0F);
        const auto format = dice_.one_of<GLenum>(
            {GL_R8, GL_R16, GL_R16F, GL_R32F, GL_RGBA8, GL_RGBA16, GL_RGBA16F, GL_RGBA32F});
        // The most that the cubic filter's negative lobes can add up to.
        const float overshoot = frames.tame() ? 0.42F : std::numeric_limits<float>::max();
        targets_ = {{"target", {dice_.note("target", format), size}, -overshoot, 1 + overshoot}};

        std::optional<FrameInterpolator> interpolator;
        const Outcome outcome = judge([&](const Views& views) {
            if (!interpolator)
                interpolator.emplace(device_, options);
            interpolator->restart();
            for (int frame = 0; frame < count; ++frame)
                interpolator->push(view(frames[frame]));
            interpolator->render(time, views[0]);
        });
        if (interpolator)
            expect(interpolator->run(plain(0), plain(2), 0.5) ==
                       FrameInterpolator(device_, options).run(plain(0), plain(2), 0.5),
                   "the interpolator is not as good as new afterwards");
        return outcome;
    }

    Target confidence(Size size) {
        return {.name = "confidence",
                .shape = {GL_R32F, size},
                .wanted = dice_.note("confidence", dice_.one_in(2))};
    }

    /// A mean of equal values may be off by a rounding.
    static Target disparity(Size size, const StereoOptions& options) {
        const auto [minimum, count] = options.range;
        const float rounding = 1e-6F * static_cast<float>(std::abs(minimum) + count);
        return {"disparity",
                {GL_R32F, size},
                minimum - rounding,
                minimum + count - 1 + rounding,
                !options.refinement.fill};
    }

    static Image plain(int shift) {
        return painted({37, 21}, [&, waves = Waves(1)](int x, int y) { return waves(x + shift, y); });
    }
    static Image plain_result(FlowPipeline& pipeline) {
        pipeline.set_options(FlowOptions(Preset::fast));
        return pipeline.run(plain(0), plain(2)).flow;
    }
    static Image plain_result(StereoPipeline& pipeline) {
        StereoOptions options(Preset::fast);
        options.range.count = 16;
        pipeline.set_options(options);
        return pipeline.run(plain(0), plain(2)).disparity;
    }

    template <class Pipeline, class Options, class Work>
    Outcome judge(Pipeline& pipeline, const Options& options, const Work& work) {
        const Image before = plain_result(pipeline);
        const Outcome outcome = judge([&](const Views& views) {
            pipeline.set_options(options);
            work(views);
        });
        expect(plain_result(pipeline) == before, "the pipeline is not as good as new afterwards");
        return outcome;
    }

    Outcome judge(const std::function<void(const Views&)>& work) {
        for (Target& target : targets_)
            if (target.wanted) {
                dice_.offer_value(target.name, target.shape.format, GLenum{GL_RG16F});
                dice_.offer_value(target.name, target.shape.size.height,
                                  target.shape.size.height > 1 ? 1 : 2);
            }
        const std::string cause = dice_.one_in(5) ? dice_.make_mistake() : "";
        std::cout << "seed " << seed_ << ':' << dice_.description() << '\n' << std::flush;
        try {
            const std::vector<Image> poisoned = results(work, true);
            expect(cause.empty(), "the mistake was not refused");
            expect(results(work, false) == poisoned, "the result depends on what the memory held before");
            return Outcome::result;
        } catch (const Error& error) {
            const auto is = [&](Error::Kind kind, const std::string& phrase) {
                return error.kind() == kind &&
                       (error.key().empty() ? std::string(error.what()).find(phrase) != std::string::npos
                                            : error.key() == phrase);
            };
            const Size size = targets_[0].shape.size;
            const bool near_limit = std::max(size.width, size.height) > device_.info().max_texture_size - 64;
            const bool too_large = (may_lack_memory_ && is(Error::Kind::out_of_memory, "memory limit")) ||
                                   (near_limit && is(Error::Kind::invalid_argument, "pixels a side"));
            expect(cause.empty() ? too_large : is(Error::Kind::invalid_argument, cause),
                   "refused for the wrong cause: ", error.what());
            return Outcome::refusal;
        }
    }

    /// Without poison, targets start as zeros and scratch holds what the last run left.
    std::vector<Image> results(const std::function<void(const Views&)>& work, bool poisoned) {
        gpu::Context::of(device_)->poison_scratch = poisoned;
        std::vector<gl::Texture> textures;
        Views views;
        for (const Target& target : targets_) {
            const gl::Texture& texture = textures.emplace_back(target.shape);
            if (poisoned)
                texture.poison();
            else
                glClearTexImage(texture.ref().id, 0, GL_RGBA, GL_FLOAT, nullptr);
            views.push_back(target.wanted ? view(texture) : TextureView());
        }
        work(views);
        std::vector<Image> images;
        for (std::size_t i = 0; i < views.size(); ++i)
            if (views[i])
                targets_[i].check(images.emplace_back(device_.download(views[i])));
        return images;
    }

    Dice dice_;
    unsigned seed_;
    Device& device_ = device(dice_.note("core", dice_.one_in(4)) ? Path::core : Path::fastest);
    std::vector<Target> targets_;
    bool may_lack_memory_ = false;
};

} // namespace

Outcome run_case(unsigned seed) {
    return Case(seed).run();
}

} // namespace parallax::test
