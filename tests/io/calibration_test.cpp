#include "io/fixtures.hpp"
#include "support/catch.hpp"

#include <parallax/calibration.hpp>

#include <iomanip>
#include <random>
#include <sstream>

namespace parallax::test {
namespace {

using Texts = std::vector<std::string>;
constexpr Size vga{640, 480};

io::Calibration calibration_of(const Texts& texts, const io::CalibrationRequest& request = {vga}) {
    const Folder folder;
    std::vector<std::filesystem::path> files;
    for (const std::string& text : texts)
        files.push_back(folder.file(text, "file" + std::to_string(files.size())));
    return io::read_calibration(files, request);
}

std::string replaced(std::string text, const std::string& from, const std::string& to) {
    for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size()))
        text.replace(at, from.size(), to);
    return text;
}

std::string exactly(double value) {
    std::ostringstream text;
    text << std::setprecision(17) << value;
    return text.str();
}

std::string matrix(const std::string& key, const std::string& data, const std::string& tag = "") {
    return key + ":" + tag + "\n   rows: 1\n   cols: 1\n   data: [ " + data + " ]\n";
}

/// One rig in every layout.
std::vector<Texts> layouts(double focal = 500, double baseline = 0.25) {
    const std::string k = "#f, 0, 320,\n       0, #f, 240, 0, 0, 1";
    const std::string eye = "1., 0, 0, 0, 1, 0, 0, 0, 1";
    const auto p = [](const std::string& t) { return "#f, 0, 320, " + t + ", 0, #f, 240, 0, 0, 0, 1, 0"; };
    const auto plain = [](const std::string& list) { return replaced(list, ",", "") + '\n'; };
    const auto cv = [](const std::string& key, const std::string& data) {
        return matrix(key, data, " !!opencv-matrix");
    };
    const auto ros = [&](const std::string& t) {
        return "image_width: 640\nimage_height: 480\n" + matrix("camera_matrix", k) +
               "distortion_model: plumb_bob\n" + matrix("distortion_coefficients", "-0.1, 0, 0, 0, 0") +
               matrix("rectification_matrix", eye) + matrix("projection_matrix", p(t));
    };
    const std::string intrinsics = "%YAML:1.0\n---\n" + cv("M1", k) + cv("D1", "0, 0, 0, 0, 0") +
                                   cv("M2", k) + cv("D2", "0, 0, 0, 0, 0");
    std::vector<Texts> all{
        {"cam0=[#f 0 320; 0 #f 240; 0 0 1]\ncam1=[#f 0 320; 0 #f 240; 0 0 "
         "1]\ndoffs=0\nbaseline=#b\nwidth=640\nheight=480\n"},
        {"P0: " + plain(p("0")) + "P1: " + plain(p("#t"))},
        {"calib_time: 01-Jan-2000 12:00:00\nS_rect_00: 6.4e+02 480\nP_rect_00: " + plain(p("0")) +
         "P_rect_01: " + plain(p("#t"))},
        {ros("#t"), ros("0")},
        {intrinsics, "%YAML:1.0\n" + cv("R1", eye) + cv("R2", eye) + cv("P1", p("0")) + cv("P2", p("#t"))},
        {intrinsics + cv("R", "0, 0, 0") + cv("T", "-#b, 0, 0")}};
    for (Texts& texts : all)
        for (std::string& text : texts)
            text = replaced(replaced(replaced(text, "#f", exactly(focal)), "#b", exactly(baseline)), "#t",
                            exactly(-focal * baseline));
    return all;
}

} // namespace

TEST_CASE("seeded calibrations read back in every layout, however they were saved") {
    const std::vector<std::pair<std::string, std::string>> habits{
        {"\n", "\n"},     {"\n", "\r\n"}, {"\n", "\r"}, {"\n", "\n\n"},
        {"\n", " \t\n "}, {"   ", "\t"},  {"=", " = "}, {": ", " :  "}};
    std::mt19937 generator(1);
    for (const auto& [from, to] : habits) {
        const double focal = std::uniform_real_distribution(100.0, 5000.0)(generator);
        const double baseline = std::uniform_real_distribution(0.01, 500.0)(generator);
        for (Texts texts : layouts(focal, baseline)) {
            for (std::string& text : texts)
                text = (from == "\n" ? "\xef\xbb\xbf" : "") + replaced(text, from, to);
            INFO(texts[0]);
            const StereoRig rig = calibration_of(texts).rig;
            CHECK(rig.right.raw.pinhole == Pinhole{focal, focal, 320, 240});
            CHECK(rig.baseline == Approx(baseline).epsilon(1e-12));
            CHECK(rig.rectified_size == vga);
        }
    }
}

TEST_CASE("a calibration cut short anywhere is refused by name, or has lost nothing that shows") {
    for (const Texts& whole : layouts()) {
        std::size_t refused = 0;
        for (Texts texts = whole; !texts.back().empty();) {
            texts.back().pop_back();
            try {
                const StereoRig rig = calibration_of(texts).rig;
                CHECK(rig.left.raw.pinhole == Pinhole{500, 500, 320, 240});
            } catch (const Error& error) {
                CHECK_THAT(error.what(), mentions("/file"));
                ++refused;
            }
        }
        CHECK(refused + 10 > whole.back().size());
    }
}

TEST_CASE("each layout has its unit, and only raw pictures need rectifying") {
    const std::vector<Texts> all = layouts();
    CHECK(calibration_of(all[0]).millimetres_per_unit == 1);
    CHECK(calibration_of(all[1]).millimetres_per_unit == 1000);
    CHECK(calibration_of(all[3]).millimetres_per_unit == 1000);
    CHECK_FALSE(calibration_of(all[4]).millimetres_per_unit);
    for (int layout = 0; layout < 4; ++layout)
        CHECK(calibration_of(all[layout]).rig.needs_rectifying() == (layout == 3));

    const std::string raw =
        "S_00: 700 600\nK_00: 9 0 8 0 9 7 0 0 1\nD_00: 0.5 0 0 0 0\nR_rect_00: 1 0 0 0 1 0 0 0 1\n";
    const Texts kitti{all[2][0] + raw + replaced(raw, "_00", "_01")};
    CHECK_FALSE(calibration_of(kitti).rig.needs_rectifying());
    const StereoRig rig = calibration_of(kitti, {{700, 600}}).rig;
    CHECK(rig.right.raw.distortion[0] == 0.5);
    CHECK(rig.rectified_size == vga);

    const Texts four{all[1][0] + replaced(replaced(layouts(500, 2)[1][0], "P0", "P2"), "P1", "P3")};
    CHECK(calibration_of(four).rig.baseline == 0.25);
    CHECK(calibration_of(four, {vga, true}).rig.baseline == 2);
}

TEST_CASE("a calibration follows its pictures to another scale, but not to another shape") {
    const io::Calibration half = calibration_of(layouts()[0], {{320, 240}});
    CHECK(half.scaled_from == vga);
    CHECK(half.rig.left.ideal == Pinhole{250, 250, 159.75, 119.75});
    for (const Texts& texts : layouts())
        CHECK_THROWS_WITH(calibration_of(texts, {{1280, 720}}), mentions("640x480") && mentions("1280x720"));
    CHECK_THROWS_WITH(calibration_of(layouts()[0], {{639, 480}}), mentions("639x480"));
}

TEST_CASE("what is nested under an unknown key is no entry") {
    const std::string rig = layouts()[5][0];
    for (const std::string& children : Texts{"", "   rows: 6\n\n", "   T:\n      data: [1, 2, 3]\n"}) {
        const std::string board = "board:\n" + children + "   width: 9\n   height: 6\n";
        for (const std::string& text : {rig + board, replaced(rig, "M2:", board + "M2:")})
            CHECK(calibration_of({text}).rig.baseline == Approx(0.25));
    }
    const std::string wrapped = "rig:\n  " + replaced(rig.substr(rig.find("M1")), "\n", "\n  ");
    CHECK_THROWS_WITH(calibration_of({wrapped}), mentions("no M1") && mentions("under no other key"));
}

TEST_CASE("what is ambiguous in a calibration is refused with its line") {
    const auto edited = [](int layout, const std::string& from, const std::string& to) {
        Texts texts = layouts()[layout];
        texts[0] = replaced(texts[0], from, to);
        return calibration_of(texts);
    };
    CHECK_THROWS_WITH(edited(0, "0.25", "0,25"), mentions("line 4: baseline holds '0,25'"));
    CHECK_THROWS_WITH(edited(0, "0.25", "nan"), mentions("line 4"));
    CHECK_THROWS_WITH(edited(0, "doffs=0", "baseline=3"), mentions("line 4") && mentions("line 3"));
    CHECK_THROWS_WITH(edited(0, "doffs=0", "doffs 0"), mentions("line 3"));
    CHECK_THROWS_WITH(edited(1, "-125", "125"), mentions("line 2") && mentions("swapped"));
    CHECK_THROWS_WITH(edited(3, "plumb_bob", "other"), mentions("line 8") && mentions("'other'"));
    CHECK_THROWS_WITH(edited(3, "1., 0", "2., 0"), mentions("line 13") && mentions("not a rotation"));
    CHECK_THROWS_WITH(edited(5, "0, 0, 0, 0, 0", "0, 0, 0, 0"), mentions("line 8") && mentions("fisheye"));
    CHECK_THROWS_WITH(calibration_of({layouts()[5][0] + "   data: [-5, 0, 0]\n"}),
                      mentions("line 29: T differs"));
    CHECK_THROWS_WITH(calibration_of({layouts()[3][0]}), mentions("one camera"));
    CHECK_THROWS_WITH(calibration_of({layouts()[4][1]}), mentions("no M1"));
}

} // namespace parallax::test
