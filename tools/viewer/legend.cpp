#include "viewer/legend.hpp"

#include "common/text.hpp"

#include <imgui.h>

namespace parallax::tools {
namespace {

constexpr int bar_width = 200;
constexpr int wheel_side = 120;

/// One row of `value_at(position)`, for positions from 0 to 1.
template <class ValueAt>
Image bar_of(ValueAt value_at) {
    Image row({bar_width, 1}, 1, SampleType::f32);
    for (int x = 0; x < bar_width; ++x)
        row.at<float>(x, 0) = value_at((static_cast<float>(x) + 0.5F) / bar_width);
    return row;
}

Image ramp_picture(ColourMap map) {
    return io::colour_disparity(bar_of([](float position) { return position; }), {{0, 1}}, map);
}

/// From 1/32 to 32 times the bound of 3 px.
Image error_bands() {
    return error_picture(bar_of([](float position) { return 3 * std::exp2(10 * position - 5); }),
                         bar_of([](float) { return 0.0F; }), {});
}

Image wheel_picture() {
    Image flow({wheel_side, wheel_side}, 2, SampleType::f32);
    for (int y = 0; y < wheel_side; ++y)
        for (int x = 0; x < wheel_side; ++x) {
            const float u = static_cast<float>(2 * x + 1) / wheel_side - 1;
            const float v = static_cast<float>(2 * y + 1) / wheel_side - 1;
            flow.at<float>(x, y, 0) = std::hypot(u, v) <= 1 ? u : unknown;
            flow.at<float>(x, y, 1) = v;
        }
    return io::colour_flow(flow, 1);
}

void show_texture(const Texture& texture, ImVec2 size) {
    ImGui::Image(reinterpret_cast<ImTextureID>(std::uintptr_t{texture.view().id}), size);
}

void show_bar(const Texture& texture, const std::string& low, const std::string& high, const char* meaning) {
    const float left = ImGui::GetCursorPosX();
    show_texture(texture, {bar_width, 18});
    ImGui::TextUnformatted(low.c_str());
    ImGui::SameLine(left + bar_width - ImGui::CalcTextSize(high.c_str()).x);
    ImGui::TextUnformatted(high.c_str());
    ImGui::TextWrapped("%s", meaning);
}

std::string in_pixels(float value) {
    return join(std::round(10 * value) / 10, " px");
}

} // namespace

Legend::Legend(Device& device)
    : wheel_(device.upload(wheel_picture())), turbo_(device.upload(ramp_picture(ColourMap::turbo))),
      grey_(device.upload(ramp_picture(ColourMap::grey))), errors_(device.upload(error_bands())) {}

void Legend::show(const Study& study) const {
    switch (study.layer) {
    case Layer::first:
        return ImGui::TextWrapped("%s", study.result().pair->stored[0].name.c_str());
    case Layer::second:
        return ImGui::TextWrapped("%s", study.result().pair->stored[1].name.c_str());
    case Layer::result:
        if (!study.is_flow())
            return show_bar(turbo_, in_pixels(study.colours.low), in_pixels(study.colours.high),
                            "Disparity. Black is unknown.");
        show_texture(wheel_, {wheel_side, wheel_side});
        return ImGui::Text("The rim is %s.", in_pixels(study.colours.high).c_str());
    case Layer::confidence:
        return show_bar(grey_, "0", "1", "From occluded or featureless to trusted.");
    case Layer::warped:
        return ImGui::TextWrapped(
            "The second image moved back by the result. Where that is right, it looks like "
            "the first. Black has no source.");
    case Layer::between:
        return ImGui::TextWrapped(
            "The frame between the two, as 'parallax interpolate' makes it from this pair.");
    case Layer::error:
        return show_bar(
            errors_, "1/32", "32",
            "Error in units of 3 px or 5 %, whichever is larger. Magenta has no answer, and black no "
            "ground truth.");
    }
}

} // namespace parallax::tools
