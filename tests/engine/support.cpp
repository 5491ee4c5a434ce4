#include "engine/support.hpp"

#include "core/samples.hpp"
#include "engine/core.hpp"
#include "gpu/context.hpp"
#include "support/waves.hpp"

namespace parallax::test {

// Never destroyed: at exit, the driver may be gone before it.
const Engine& shared_engine() {
    static const auto* const shared = [] {
        const auto* const made = new Engine;
        on_thread_of(*made, [&] {
            gpu::Context::of(engine::Core::of(*made)->thread.gpu().device)->poison_scratch = true;
        });
        return made;
    }();
    return *shared;
}

void on_thread_of(const Engine& engine, const std::function<void()>& task) {
    engine::Core::of(engine)->thread.call(task);
}

Image scene(double left, double up, int channels, SampleType type, float white, Size size, unsigned seed) {
    const Waves waves(seed);
    Image image(size, channels, type);
    with_samples(image, [&]<class T>(std::span<T> samples) {
        auto sample = samples.begin();
        for (int y = 0; y < size.height; ++y)
            for (int x = 0; x < size.width; ++x) {
                const double level = waves(x + left, y + up) * white;
                for (int channel = 0; channel < channels; ++channel)
                    *sample++ = static_cast<T>(level * (1 - 0.2 * channel));
            }
    });
    return image;
}

bool same_bytes(const ResultArray& first, const ResultArray& second) {
    return first && std::ranges::equal(first.bytes(), second.bytes());
}

float median(const ResultArray& array, int channel) {
    const Image image = array.image();
    std::vector<float> values;
    for (std::size_t i = channel; i < image.samples<float>().size(); i += image.channels())
        values.push_back(image.samples<float>()[i]);
    std::ranges::sort(values);
    return values.at(values.size() / 2);
}

const Finding* finding(const Report& report, Finding::Code code) {
    const auto found = std::ranges::find(report.findings, code, &Finding::code);
    return found == report.findings.end() ? nullptr : &*found;
}

Error::Kind kind_thrown(const std::function<void()>& work) {
    try {
        work();
    } catch (const Error& error) {
        return error.kind();
    }
    throw std::logic_error("nothing was thrown");
}

} // namespace parallax::test
