#include "viewer/panel.hpp"

#include <imgui.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <iostream>

namespace parallax::tools {
namespace {

constexpr float widget_width = 190;

bool edit_choice(const char* label, const Domain& domain, double& value) {
    if (domain.describe() == "off or on") {
        bool on = value != 0;
        const bool changed = ImGui::Checkbox(label, &on);
        value = on;
        return changed;
    }
    bool changed = false;
    if (ImGui::BeginCombo(label, domain.spell(value).c_str())) {
        for (const Domain::Name& name : domain.names)
            if (ImGui::Selectable(name.word.c_str(), name.value == value)) {
                value = name.value;
                changed = true;
            }
        ImGui::EndCombo();
    }
    return changed;
}

/// A word such as "auto" takes the slider's end.
bool edit_number(const char* label, const Domain& domain, double& value) {
    const bool whole = domain.kind == Domain::Kind::integer;
    double low = domain.low;
    const char* format = whole ? "%.0f" : "%.3f";
    for (const Domain::Name& name : domain.names) {
        low = std::min(low, name.value);
        format = name.value == value ? name.word.c_str() : format;
    }
    const ImGuiSliderFlags scale = domain.high - low > 100 ? ImGuiSliderFlags_Logarithmic : 0;
    if (whole) {
        int number = static_cast<int>(value);
        const bool changed =
            ImGui::SliderInt(label, &number, static_cast<int>(low), static_cast<int>(domain.high),
                             format[0] == '%' ? "%d" : format, scale | ImGuiSliderFlags_AlwaysClamp);
        value = number;
        return changed;
    }
    if (!ImGui::SliderScalar(label, ImGuiDataType_Double, &value, &low, &domain.high, format,
                             scale | ImGuiSliderFlags_AlwaysClamp))
        return false;
    value = value < domain.low ? low : value;
    return true;
}

void show_controls(Study& study) {
    for (const auto& [title, controls] : study.controls()) {
        if (controls.empty() || !ImGui::CollapsingHeader(title.c_str(), ImGuiTreeNodeFlags_DefaultOpen))
            continue;
        for (const Control& control : controls) {
            const char* label = control.flag.c_str() + control.flag.find_first_not_of('-');
            double value = control.value;
            const auto edit = control.domain.kind == Domain::Kind::choice ? edit_choice : edit_number;
            const bool changed = edit(label, control.domain, value);
            if (ImGui::IsItemHovered() && !ImGui::IsItemActive())
                ImGui::SetTooltip("%s", control.help.c_str());
            if (changed)
                study.change(control, value);
        }
    }
}

void show_layers(Study& study) {
    for (std::size_t i = 0; i < layer_names.size(); ++i) {
        const auto layer = static_cast<Layer>(i);
        if (i % 3 != 0)
            ImGui::SameLine(static_cast<float>(i % 3) * 125);
        ImGui::BeginDisabled(layer == Layer::error && !study.result().scores);
        if (ImGui::RadioButton((std::to_string(i + 1) + ' ' + layer_names.at(i)).c_str(),
                               study.layer == layer))
            study.layer = layer;
        ImGui::EndDisabled();
    }
}

void show_colours(Study& study) {
    auto& [low, high] = study.colours;
    if (study.is_flow())
        ImGui::DragFloat("colours", &high, 0.1F, 0, 0, "full at %.1f px");
    else
        ImGui::DragFloatRange2("colours", &low, &high, 0.25F, 0, 0, "%.1f px");
    low = std::clamp(low, -65536.0F, 65536.0F);
    high = std::clamp(high, low + 0.1F, 2 * 65536.0F);
    ImGui::SameLine();
    if (ImGui::Button("fit"))
        study.colours = study.result().fitted_range();
    if (study.is_flow()) {
        ImGui::SameLine();
        ImGui::Checkbox("arrows", &study.arrows);
    }
}

void show_sequence(Study& study) {
    int number = study.pair_index() + 1;
    if (ImGui::SliderInt("pair", &number, 1, study.pair_count()))
        study.go_to_pair(number - 1);
    ImGui::SameLine();
    ImGui::Checkbox("play", &study.playing);
}

void show_tree(const Timing& node, double total, int depth) {
    const ImGuiTreeNodeFlags flags = (node.children.empty() ? ImGuiTreeNodeFlags_Leaf : 0) |
                                     (depth == 0 ? ImGuiTreeNodeFlags_DefaultOpen : 0);
    if (!ImGui::TreeNodeEx(node.name.c_str(), flags, "%8.3f ms %5.1f %%  %s", node.milliseconds,
                           100 * node.milliseconds / total, node.name.c_str()))
        return;
    for (std::size_t i = 0; i < node.children.size(); ++i) {
        ImGui::PushID(static_cast<int>(i));
        show_tree(node.children[i], total, depth + 1);
        ImGui::PopID();
    }
    ImGui::TreePop();
}

} // namespace

void show_settings(Study& study) {
    ImGui::PushItemWidth(widget_width);
    show_layers(study);
    show_colours(study);
    if (study.pair_count() > 1)
        show_sequence(study);
    show_controls(study);
    ImGui::PopItemWidth();
}

void show_outcome(Study& study) {
    if (!study.fault.empty()) {
        ImGui::PushStyleColor(ImGuiCol_Text, IM_COL32(255, 96, 96, 255));
        ImGui::TextWrapped("Not updated: %s", study.fault.c_str());
        ImGui::PopStyleColor();
    }
    if (const std::optional<Scores>& scores = study.result().scores)
        ImGui::Text("error %.3f px, outliers %.2f %%, density %.1f %%", scores->mean_error, scores->outliers,
                    scores->density);
    ImGui::SetNextItemWidth(widget_width);
    ImGui::InputText("##output", &study.output);
    ImGui::SameLine();
    if (ImGui::Button("save"))
        study.save();
    ImGui::SameLine();
    if (ImGui::Button("copy command"))
        copy_command(study);
    ImGui::TextWrapped("%s", study.command_line().c_str());
    ImGui::TextWrapped("%s", study.notice.c_str());
}

void show_timing(Study& study) {
    ImGui::Checkbox("keep timing", &study.live_timing);
    ImGui::SameLine();
    ImGui::TextDisabled("%s", study.device().info().renderer.c_str());
    if (study.timing().milliseconds > 0)
        show_tree(study.timing(), study.timing().milliseconds, 0);
}

void copy_command(const Study& study) {
    const std::string line = study.command_line();
    std::cout << line << std::endl;
    ImGui::SetClipboardText(line.c_str());
}

} // namespace parallax::tools
