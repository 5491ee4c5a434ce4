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
    const std::string intrinsics =
        "%YAML:1.0\n---\n" + cv("M1", k) + cv("D1", "0, 0, 0, 0, 0") + cv("M2", k) +
        "D2: !!opencv-nd-matrix\n   sizes: [ 5 ]\n   dt: d\n   data: [ 0, 0, 0,\n      0, 0 ]\n";
    const auto message = [&](const std::string& t) {
        const auto items = [](const std::string& list) {
            return "\n- " + replaced(replaced(list, "\n      ", ""), ", ", "\n- ") + '\n';
        };
        return "header:\n   stamp:\n      sec: 1\n   frame_id: a\nheight: 480\nwidth: 640\ndistortion_model: "
               "plumb_bob\nd:" +
               items("0, 0, 0, 0, 0") + "k:" + items(k) + "r:" + items(eye) + "p:" + items(p(t)) +
               "roi:\n   height: 0\n   width: 0\n";
    };
    const auto xml = [](const std::string& key, const std::string& data) {
        return '<' + key + " type_id=\"opencv-matrix\">\n   <rows>1</rows>\n   <data>\n   " +
               replaced(data, ",", "") + "</data></" + key + ">\n";
    };
    const std::string sensor =
        "camera_model: pinhole\nintrinsics: [#f, #f, 320, 240] # fu: fv\ndistortion_model: radtan\n"
        "distortion_coeffs: [0, 0, 0, 0]\nresolution: [640, 480]\n";
    const auto link = [&](const std::string& name, const std::string& pose) {
        return name + ":\n   " + replaced(pose + sensor, "\n", "\n   ") + '\n';
    };
    const auto moved = [](const std::string& key, const std::string& x) {
        return key + ":\n- [1, 0, 0, " + x + "]\n- [0, 1, 0, 0]\n- [0, 0, 1, 0]\n- [0, 0, 0, 1]\n";
    };
    // On a body whose y is the cameras' x.
    const auto mounted = [&](const std::string& y) {
        return matrix("T_BS", "0, -1, 0, 7,\n 1, 0, 0, " + y + ", 0, 0, 1, 0, 0, 0, 0, 1") +
               replaced(sensor, "coeffs", "coefficients");
    };
    std::vector<Texts> all{
        {"cam0=[#f 0 320; 0 #f 240; 0 0 1]\ncam1=[#f 0 320; 0 #f 240; 0 0 "
         "1]\ndoffs=0\nbaseline=#b\nwidth=640\nheight=480\n"},
        {"P0: " + plain(p("0")) + "P1: " + plain(p("#t"))},
        {"calib_time: 01-Jan-2000 12:00:00\nS_rect_00: 6.4e+02 480\nP_rect_00: " + plain(p("0")) +
         "P_rect_01: " + plain(p("#t"))},
        {ros("#t"), ros("0")},
        {intrinsics, "%YAML:1.0\n" + cv("R1", eye) + cv("R2", eye) + cv("P1", p("0")) + cv("P2", p("#t"))},
        {intrinsics + cv("R", "0, 0, 0") + cv("T", "-#b, 0, 0")},
        {"<?xml version=\"1.0\"?>\n<opencv_storage>\n" + xml("M1", k) +
         xml("D1", "0 0 <!-- k1, k2 --> 0 0 0") + xml("M2", k) + xml("D2", "0 0 0 0 0") + xml("R", eye) +
         xml("T", "-#b 0 0") + "</opencv_storage>\n"},
        {message("0") + "---\n" + message("0") + "---\n", message("#t")},
        {link("cam0", "") + link("cam1", moved("T_cn_cnm1", "-#b"))},
        {link("cam0", moved("T_cam_imu", "#b")) + link("cam1", moved("T_cam_imu", "0")) + link("cam2", "")},
        {"%YAML:1.0\n" + link("cam0", moved("T_imu_cam", "-#b")) + link("cam1", moved("T_imu_cam", "0"))},
        {mounted("0"), mounted("#b")},
        {mounted("#b"), mounted("0")}};
    for (Texts& texts : all)
        for (std::string& text : texts)
            text = replaced(replaced(replaced(text, "#f", exactly(focal)), "#b", exactly(baseline)), "#t",
                            exactly(-focal * baseline));
    return all;
}

} // namespace

TEST_CASE("seeded calibrations read back in every layout, however they were saved") {
    const std::vector<std::pair<std::string, std::string>> habits{
        {"\n", "\n"},  {"\n", "\r\n"}, {"\n", "\r"},   {"\n", "\n\n"},          {"\n", " \t\n "},
        {"   ", "\t"}, {"=", " = "},   {": ", " :  "}, {"]\n", "] # note: a\n"}};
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
        // What follows the last entry that is needed may go.
        const std::size_t needed =
            std::min({whole.back().size(), whole.back().find("roi:"), whole.back().find("cam2:")});
        for (Texts texts = whole; !texts.back().empty();) {
            texts.back().pop_back();
            try {
                const StereoRig rig = calibration_of(texts).rig;
                CHECK(rig.left.raw.pinhole == Pinhole{500, 500, 320, 240});
            } catch (const Error& error) {
                CHECK_THAT(error.what(), mentions("/file") || mentions("\\file"));
                ++refused;
            }
        }
        CHECK(refused + 10 > needed);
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
    CHECK_THROWS_WITH(calibration_of({wrapped}), mentions("known layout") && mentions("under no other key"));
}

TEST_CASE("a chain's or a sensor's pose turns the cameras as OpenCV's R and T do") {
    const std::string cameras =
        "M1: [500, 0, 320, 0, 500, 240, 0, 0, 1]\nM2: [500, 0, 320, 0, 500, 240, 0, 0, 1]\n"
        "D1: [0, 0, 0, 0]\nD2: [0, 0, 0, 0]\nimage_size: [640, 480]\n";
    const bool fisheye = GENERATE(false, true);
    const std::string model = fisheye ? "equidistant" : "radtan";
    const StereoRig expected =
        calibration_of({cameras + "distortion_model: " + model +
                        "\nR: [0.96, 0, 0.28, 0, 1, 0, -0.28, 0, 0.96]\nT: [-0.24, 0, 0.07]"})
            .rig;
    const auto turned = [](const std::string& text, const std::string& x, const std::string& z,
                           const std::string& rows) {
        return replaced(text, "[1, 0, 0, " + x + "]\n   - [0, 1, 0, 0]\n   - [0, 0, 1, " + z + ']', rows);
    };
    const std::string forwards = "[0.96, 0, 0.28, -0.24]\n- [0, 1, 0, 0]\n- [-0.28, 0, 0.96, 0.07]";
    const std::vector<Texts> all = layouts();
    for (Texts texts : {Texts{turned(all[8][0], "-0.25", "0", forwards)},
                        Texts{replaced(turned(all[9][0], "0", "0", forwards), "0.25", "0")},
                        Texts{turned(all[10][0], "-0.25", "0", forwards)},
                        Texts{all[11][0], replaced(all[11][1], "1, 0, 0, 0.25, 0, 0, 1, 0",
                                                   "0.96, 0, -0.28, 0.25, 0.28, 0, 0.96, 0")}}) {
        for (std::string& text : texts)
            text = replaced(text, "radtan", model);
        INFO(texts.back());
        const io::Calibration found = calibration_of(texts);
        CHECK(found.millimetres_per_unit == 1000);
        CHECK(found.rig.baseline == Approx(0.25));
        CHECK(found.rig.left.raw.lens == (fisheye ? LensModel::fisheye : LensModel::rational));
        CHECK(found.rig.left.ideal.fx == Approx(expected.left.ideal.fx));
        for (std::size_t i = 0; i < 9; ++i)
            CHECK(found.rig.right.rotation.at(i) == Approx(expected.right.rotation.at(i)).margin(1e-9));
    }
}

TEST_CASE("a raw camera's skew is kept and scaled, and a rectified one's is refused by name") {
    const Texts skewed{"image_size: [640, 480]\n" + replaced(layouts()[5][0], "500, 0, 320", "500, -3, 320")};
    CHECK(calibration_of(skewed).rig.left.raw.skew == -3);
    CHECK(calibration_of(skewed, {{320, 240}}).rig.right.raw.skew == -1.5);
    CHECK_THROWS_WITH(calibration_of({replaced(layouts()[0][0], "500 0 320", "500 2 320")}),
                      mentions("skew of 2"));
}

TEST_CASE("the second camera may be below or above the first") {
    const bool below = GENERATE(false, true);
    const std::string sign = below ? "-" : "";
    Texts projected = layouts()[3];
    projected[0] = replaced(projected[0], "-125, 0, 500, 240, 0", "0, 0, 500, 250, " + sign + "125");
    const Texts derived{replaced(layouts()[5][0], "-0.25, 0, 0", "0, " + sign + "0.25, 0")};
    for (const Texts& texts : {projected, derived}) {
        const StereoRig rig = calibration_of(texts).rig;
        CHECK(rig.second == (below ? Placement::below : Placement::above));
        CHECK(rig.baseline == Approx(0.25));
    }
    CHECK(calibration_of(projected).rig.disparity_offset() == (below ? 10 : -10));
}

TEST_CASE("what is no calibration is told the layouts") {
    for (const char* text :
         {"focal: 500\n", "Some words.\n", "[LEFT]\nfx=500\n", "a: [\n", "<rig><fx>500</fx></rig>"})
        CHECK_THROWS_WITH(calibration_of({text}), mentions("known layout") && mentions("Kalibr"));
}

TEST_CASE("YAML may have a few aliases, but not enough to swell") {
    const std::string rig = replaced(layouts()[5][0], "D1:", "D1: &none [0, 0, 0, 0, 0]\nunused:");
    CHECK(calibration_of({replaced(rig, "D2:", "D2: *none\nunused:")}).rig.baseline == Approx(0.25));
    std::string swelling = "a: &a " + std::string(400'000, 'x') + '\n';
    for (int i = 0; i < 50'000; ++i)
        swelling += "b: *a\n";
    CHECK_THROWS_WITH(calibration_of({swelling}), mentions("aliases"));
    CHECK_THROWS_WITH(calibration_of({"M1: &loop [*loop, *loop]\nD1: 0\n"}), mentions("M1 holds"));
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
                      mentions("line 30: T differs"));
    CHECK_THROWS_WITH(edited(6, "-0.25", "-0,25"), mentions("line 25: T holds '-0,25'"));
    CHECK_THROWS_WITH(edited(6, "</T>", "</t>"), mentions("line 28: not valid XML"));
    CHECK_THROWS_WITH(edited(8, "pinhole", "omni"),
                      mentions("line 2: cam0.camera_model") && mentions("'omni'"));
    CHECK_THROWS_WITH(edited(8, "[0, 0, 0, 1]", "[0, 0, 1, 1]"),
                      mentions("cam1.T_cn_cnm1 is not a rotation"));
    CHECK_THROWS_WITH(edited(8, "T_cn_cnm1", "T"), mentions("where it is"));
    CHECK_THROWS_WITH(edited(8, "cam1", "cam2"), mentions("two cameras"));
    CHECK_THROWS_WITH(edited(11, "640", "600"), mentions("600x480") && mentions("640x480"));
    CHECK_THROWS_WITH(calibration_of({layouts()[11][0]}), mentions("one camera"));
    CHECK_THROWS_WITH(calibration_of({layouts()[3][0]}), mentions("one camera"));
    CHECK_THROWS_WITH(calibration_of({layouts()[4][1]}), mentions("no M1"));
}

} // namespace parallax::test
