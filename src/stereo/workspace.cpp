#include "stereo/workspace.hpp"

#include "gpu/host_texture.hpp"
#include "stereo/learned.hpp"
#include "stereo/matcher.hpp"

#include <bit>

namespace parallax::stereo {
namespace {

// More would rarely be used, since a buffer holds at most half of it.
constexpr std::size_t largest_automatic_limit = std::size_t{4} << 30;
// A driver that reports less can usually still page.
constexpr std::size_t least_automatic_limit = std::size_t{256} << 20;

bool differ_only_in_range(StereoOptions first, const StereoOptions& second) {
    first.range = second.range;
    return first == second;
}

} // namespace

// A power of two, so that small changes in other programs' use rarely change the bands.
std::size_t resolve_memory_limit(const gl::Capabilities& capabilities, const StereoOptions& options) {
    if (options.memory_limit != StereoOptions::automatic)
        return options.memory_limit;
    const std::optional<std::size_t> free = gl::free_memory_bytes(capabilities);
    return free ? std::clamp(std::bit_floor(*free / 8 * 7), least_automatic_limit, largest_automatic_limit)
                : largest_automatic_limit;
}

void Workspace::match(gpu::Context& context, const StereoOptions& options, const Pair& pair,
                      const gl::TextureRef& disparity, const gl::TextureRef& confidence) {
    const Size size = pair.left.size;
    StereoOptions bounded = prepare(context, options, size);
    for (std::optional<gl::OutOfMemory> shortage;;) {
        try {
            gpu::Dispatcher gpu(context, pool_, {.text = "stereo total", .size = size});
            const gpu::Output disparity_output(gpu, disparity);
            const gpu::Output confidence_output(gpu, confidence);
            const auto bands =
                options.learned ? plan_bands(context.capabilities, bounded, size) : std::nullopt;
            skipped_network_ = options.learned && !bands;
            if (bands && !weights_)
                weights_.emplace(learned::parse_weights(learned::stereo_weights()), context.capabilities);
            if (bands)
                estimate_learned(gpu, *weights_, bounded, *bands, pair, disparity_output, confidence_output);
            else
                estimate(gpu, bounded, pair, disparity_output, confidence_output);
            disparity_output.deliver(gpu);
            confidence_output.deliver(gpu);
            return;
        } catch (const gl::OutOfMemory& error) {
            shortage = error.advising(memory_advice);
            if (error.is_belated() || !std::holds_alternative<VolumeMatcher>(options.matcher))
                give_up(*shortage);
        } catch (const Error&) {
            // The limit has become too small for any band.
            if (shortage)
                give_up(*shortage);
            throw;
        }
        pool_.release();
        bounded.memory_limit = limit_ /= 2;
        retried_ = true;
    }
}

void Workspace::refine(gpu::Context& context, const StereoOptions& options, const gl::TextureRef& source,
                       const imaging::Input& left, const gl::TextureRef& right_view,
                       const gl::TextureRef& target) {
    const StereoOptions bounded = prepare(context, options, left.size);
    gpu::Dispatcher gpu(context, pool_, {.text = "refinement total", .size = left.size});
    const gpu::Output refined(gpu, target);
    stereo::refine(gpu, bounded, source, left, right_view, refined);
    refined.deliver(gpu);
}

std::optional<std::size_t> Workspace::lowered_limit() const {
    return retried_ ? std::optional(limit_) : std::nullopt;
}

void Workspace::release() {
    pool_.release();
    weights_.reset();
    options_.reset();
    retried_ = false;
}

void Workspace::give_up(const gl::OutOfMemory& error) {
    release();
    throw error;
}

StereoOptions Workspace::prepare(const gpu::Context& context, const StereoOptions& options, Size size) {
    if (!options_ || size != size_ || !differ_only_in_range(*options_, options)) {
        release();
        limit_ = resolve_memory_limit(context.capabilities, options);
    } else if (options.range.count != options_->range.count) {
        // A narrower volume fits the buffers of a wider one, unless the limit has cut that into bands.
        if (options.range.count <= widest_count_ && pool_.bytes() <= limit_ / 2)
            pool_.keep_as_spares();
        else
            pool_.release();
    }
    widest_count_ = std::max(pool_.bytes() > 0 ? widest_count_ : 0, options.range.count);
    options_ = options;
    size_ = size;
    StereoOptions bounded = options;
    bounded.memory_limit = limit_;
    return bounded;
}

} // namespace parallax::stereo
