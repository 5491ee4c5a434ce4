#include "io/fixtures.hpp"
#include "support/catch.hpp"

#include <parallax/io.hpp>

#include <random>

namespace parallax::test {
namespace {

using Bytes = std::vector<std::uint8_t>;
using Words = std::vector<std::uint16_t>;
using Floats = std::vector<float>;

TEST_CASE(".flo, byte for byte") {
    const Folder folder;
    const std::string start = "PIEH" + from_hex("03000000 02000000"
                                                "0000803f 000000c0  0000003f 00000000  00001644 0000b040"
                                                "286b6e4e 00000000  00004040 00008040");
    const Image flow = image_of({3, 2}, 2, Floats{1, -2, 0.5, 0, 600, 5.5, 1e9, 0, 3, 4, unknown, unknown});
    // One component of -1e10 makes the whole vector unknown.
    CHECK(io::read_flow(folder.file(start + from_hex("0000803f f90215d0"))) == flow);
    CHECK(io::write_flow(folder / "out.flo", flow) == 0);
    CHECK(read_bytes(folder / "out.flo") == start + from_hex("f9021550 f9021550"));
}

TEST_CASE("PFM in either byte order: bottom row first, and only the scale's sign counts") {
    const Folder folder;
    const Image disparity = image_of({2, 2}, 1, Floats{-1, unknown, 0, 5.5});
    const std::string little = from_hex("00000000 0000b040 000080bf 0000807f");
    CHECK(io::read_disparity(folder.file("Pf\n2 2\n-0.003922\n" + little)) == disparity);
    CHECK(io::read_disparity(folder.file("Pf\n2 2\n4\n" + from_hex("00000000 40b00000 bf800000 7fc00000"))) ==
          disparity);
    io::write_disparity(folder / "out.PFM", disparity);
    CHECK(read_bytes(folder / "out.PFM") == "Pf\n2 2\n-1.0\n" + little);
    CHECK(io::read_flow(folder.file("PF\n1 1\n-1\n" + from_hex("0000803f 000000c0 00000000"))) ==
          image_of({1, 1}, 2, Floats{1, -2}));
}

TEST_CASE(".npy as NumPy writes it") {
    const Folder folder;
    const Image disparity = image_of({2, 2}, 1, Floats{1, 2, 3, unknown});
    const std::string rows = from_hex("0000803f 00000040 00004040 0000807f");
    CHECK(io::read_disparity(folder.file(
              npy_file("'descr': '<f4', 'fortran_order': False, 'shape': (2, 2), ", rows))) == disparity);
    const std::string columns =
        from_hex("3ff0000000000000 4008000000000000 4000000000000000 7ff8000000000000");
    CHECK(io::read_disparity(folder.file(
              npy_file("'shape':(2,2,1),'fortran_order':True,'descr':'>f8'", columns))) == disparity);

    io::write_flow(folder / "out.npy", image_of({2, 1}, 2, samples_of<float>(disparity)));
    CHECK(read_bytes(folder / "out.npy") ==
          "\x93NUMPY" + from_hex("0100 7600") +
              "{'descr': '<f4', 'fortran_order': False, 'shape': (1, 2, 2), }" + std::string(55, ' ') + '\n' +
              rows);
}

TEST_CASE("seeded pictures and values of any size keep every bit in every exact format") {
    const Folder folder;
    std::mt19937 generator(1);
    for (int round = 0; round < 24; ++round) {
        const Size size{1 + static_cast<int>(generator() % 40), 1 + static_cast<int>(generator() % 40)};
        const Image picture = random_image(size, 3, round % 2 == 0 ? SampleType::u8 : SampleType::u16);
        const Image flow = random_image(size, 2, SampleType::f32);
        const Image disparity = random_image(size, 1, SampleType::f32);
        for (const char* name : {"é b.PNG", "a.ppm"}) {
            io::write_picture(folder / name, picture);
            CHECK(io::read_picture(folder / name) == picture);
        }
        for (const char* name : {"a.flo", "a.npy"}) {
            io::write_flow(folder / name, flow);
            CHECK(io::read_flow(folder / name) == flow);
        }
        for (const char* name : {"a.pfm", "a.npy"}) {
            io::write_disparity(folder / name, disparity);
            CHECK(io::read_disparity(folder / name) == disparity);
            io::write_confidence(folder / name, disparity);
            CHECK(io::read_confidence(folder / name) == disparity);
        }
    }
}

TEST_CASE("KITTI flow never wraps") {
    const Folder folder;
    const auto path = folder / "flow.png";
    CHECK(io::write_flow(
              path, image_of({5, 1}, 2, Floats{600, 0, 0, 0, -512, 1.5, unknown, unknown, 0, 512})) == 2);
    CHECK(samples_of<std::uint16_t>(io::read_picture(path)) ==
          Words{0, 0, 0, 32768, 32768, 1, 0, 32864, 1, 0, 0, 0, 0, 0, 0});
    CHECK(samples_of<float>(io::read_flow(path)) ==
          Floats{unknown, unknown, 0, 0, -512, 1.5, unknown, unknown, unknown, unknown});
}

TEST_CASE("KITTI disparity never wraps, and 0 stays valid") {
    const Folder folder;
    const auto path = folder / "disparity.png";
    const Image disparity = image_of({5, 1}, 1, Floats{300, 0, -6, 5.5, unknown});
    CHECK(io::write_disparity(path, disparity) == 2);
    CHECK(samples_of<std::uint16_t>(io::read_picture(path)) == Words{0, 1, 0, 1408, 0});
    CHECK(samples_of<float>(io::read_disparity(path)) == Floats{unknown, 1.0f / 256, unknown, 5.5, unknown});
    CHECK(io::write_disparity(path, disparity, 64) == 1);
    CHECK(samples_of<float>(io::read_disparity(path, 64)) == Floats{300, 1.0f / 64, unknown, 5.5, unknown});
}

TEST_CASE("an 8-bit picture is data only with a scale") {
    const Folder folder;
    const auto path = folder.file("P2 2 1 100 0 44");
    CHECK_THROWS_WITH(io::read_data(path), mentions("scale"));
    CHECK(samples_of<float>(io::read_disparity(path, 8)) == Floats{unknown, 5.5});
    CHECK_THROWS_WITH(io::read_flow(path), mentions("not flow"));
    CHECK_THROWS_WITH(io::read_data(folder.file("P3 1 1 255 1 2 3"), 8), mentions("colour picture"));
    CHECK_THROWS_WITH(io::read_data(folder.file("P3 1 1 65535 100 200 300")), mentions("colour picture"));
}

TEST_CASE("confidence in a PNG runs from black to white") {
    const Folder folder;
    io::write_confidence(folder / "c.png", image_of({3, 1}, 1, Floats{0, 0.2f, 1}));
    CHECK(samples_of<std::uint8_t>(io::read_picture(folder / "c.png")) == Bytes{0, 51, 255});
    CHECK(samples_of<float>(io::read_confidence(folder / "c.png")) == Floats{0, 0.2f, 1});
}

TEST_CASE("flow takes the colours of the Middlebury wheel") {
    const auto colour = [](float u, float v) {
        return samples_of<std::uint8_t>(io::colour_flow(image_of({1, 1}, 2, Floats{u, v}), 5.0f));
    };
    CHECK(colour(0, 0) == Bytes{255, 255, 255});
    CHECK(colour(5, 0) == Bytes{255, 0, 0});
    CHECK(colour(1, -0.0f) == Bytes{255, 204, 204});
    CHECK(colour(-50, 0) == Bytes{0, 209, 255});
    CHECK(colour(0, -5) == Bytes{88, 0, 255});
    CHECK(colour(unknown, unknown) == Bytes{0, 0, 0});
}

TEST_CASE("disparity takes Turbo, grey or the hue ramp") {
    const Image disparity = image_of({4, 1}, 1, Floats{-8, 0, 8, unknown});
    const auto colours = [&](ColourMap map, std::optional<ColourRange> range) {
        return samples_of<std::uint8_t>(io::colour_disparity(disparity, range, map));
    };
    CHECK(colours(ColourMap::turbo, {}) == Bytes{48, 18, 59, 162, 252, 60, 122, 4, 3, 0, 0, 0});
    CHECK(colours(ColourMap::hue, {}) == Bytes{0, 0, 255, 0, 255, 0, 255, 0, 0, 0, 0, 0});
    CHECK(colours(ColourMap::grey, {{-1, 4}}) == Bytes{0, 0, 0, 51, 51, 51, 255, 255, 255, 0, 0, 0});
}

} // namespace
} // namespace parallax::test
