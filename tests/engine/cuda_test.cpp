// The engine's side of sharing memory with CUDA. The Python tests try the real driver.
#include "engine/fake_cuda.hpp"
#include "engine/support.hpp"

namespace parallax::test {
namespace {

const FlowOptions fast(Preset::fast);

FrameView on_device(const Image& image, CudaStream stream = {}) {
    FrameView view = view_of(image);
    view.cuda = stream;
    return view;
}

Destination on_device_into(Image& image) {
    Destination destination = destination_in(image);
    destination.cuda.emplace();
    return destination;
}

struct Frames {
    std::array<Image, 3> frames{scene(0, 0, 3, SampleType::f32, 1), scene(2, 0, 3, SampleType::f32, 1),
                                scene(5)};

    const Image& operator[](std::size_t index) const { return frames.at(index % frames.size()); }
    Image flow(std::size_t index) const {
        return shared_engine()
            .flow({view_of((*this)[index]), view_of((*this)[index + 1])}, fast)
            .flow.image();
    }
};

TEST_CASE("a batch in CUDA memory is handed over eight pairs at a time") {
    const Frames frames;
    std::vector<Image> flows(9, Image(frame_size, 2, SampleType::f32));
    std::vector<FlowPair> pairs;
    for (std::size_t i = 0; i < flows.size(); ++i)
        pairs.push_back({on_device(frames[i]), on_device(frames[i + 1]), {}, {on_device_into(flows[i])}});
    const int before = fake_cuda_handovers();
    const Engine engine({.cuda_device = 0});
    engine.flow_batch(pairs, fast);
    CHECK(fake_cuda_handovers() - before == 2);
    for (std::size_t i = 0; i < flows.size(); ++i)
        CHECK(flows[i] == frames.flow(i));
}

TEST_CASE("CUDA and host memory mix, in calls and in streams") {
    const Frames frames;
    CHECK(shared_engine().flow({view_of(frames[0]), on_device(frames[1])}, fast).flow.image() ==
          frames.flow(0));

    Image wider({frame_size.width + 1, frame_size.height}, 2, SampleType::f32);
    Destination rows = on_device_into(wider);
    rows.row_stride = rows.bytes / frame_size.height;
    FlowStream stream(shared_engine(), fast);
    stream.submit(on_device(frames[0]));
    stream.submit(view_of(frames[1]), {rows});
    stream.submit(on_device(frames[2]));
    CHECK(!stream.collect()->flow);
    CHECK(wider.at<float>(74, 42) == frames.flow(0).at<float>(74, 42));
    CHECK(stream.collect()->flow.image() == frames.flow(1));
}

TEST_CASE("CUDA memory that cannot be used is refused, and the engine goes on") {
    const Frames frames;
    const auto flow_to = [&](const FrameView& second) {
        return shared_engine().flow({on_device(frames[0]), second}, fast);
    };
    int other_stream = 0;
    CHECK_THROWS_WITH(flow_to(on_device(frames[1], {0, &other_stream})), mentions("one stream"));
    CHECK_THROWS_WITH(shared_engine().flow({view_of(frames[0]), on_device(frames[1], {1})}),
                      mentions("another GPU"));
    FrameView broken = on_device(frames[1]);
    broken.data = reinterpret_cast<const void*>(6);
    CHECK_THROWS_WITH(flow_to(broken), mentions("multiples"));
    broken.data = reinterpret_cast<const void*>(8);
    CHECK_THROWS_WITH(flow_to(broken), mentions("a made-up failure"));
    CHECK(flow_to(on_device(frames[1])).flow.image() == frames.flow(0));
    CHECK_THROWS_WITH(Engine({.cuda_device = 3}), mentions("CUDA device 3"));
}

} // namespace
} // namespace parallax::test
