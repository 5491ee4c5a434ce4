#include "viewer/panel.hpp"

#include <imgui.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <iostream>

namespace parallax::tools {
namespace {

constexpr float widget_width = 190;

bool edit_boolean(const char* label, double& value) {
    bool on = value != 0;
    const bool changed = ImGui::Checkbox(label, &on);
    value = on;
    return changed;
}

bool edit_set(const Domain& domain, double& value) {
    auto bits = static_cast<unsigned>(value);
    bool changed = false;
    for (const Domain::Word& word : domain.words)
        changed |= ImGui::CheckboxFlags(word.text.c_str(), &bits, static_cast<unsigned>(word.value));
    value = bits;
    return changed;
}

bool edit_choice(const char* label, const Domain& domain, double& value) {
    bool changed = false;
    if (ImGui::BeginCombo(label, domain.spell(value).c_str())) {
        for (const Domain::Word& word : domain.words)
            if (ImGui::Selectable(word.text.c_str(), word.value == value)) {
                value = word.value;
                changed = true;
            }
        ImGui::EndCombo();
    }
    return changed;
}

/// A word such as "auto" lies just below the range.
bool edit_number(const char* label, const Domain& domain, double& value) {
    const bool is_word = std::ranges::count(domain.words, value, &Domain::Word::value) > 0;
    const double low = domain.words.empty() ? domain.low : domain.low - 1;
    const double high = std::max(domain.high, low);
    const char* format = is_word                             ? domain.words[0].text.c_str()
                         : domain.type == Domain::Type::real ? "%.3f"
                                                             : "%.0f";
    double position = is_word ? low : value;
    if (!ImGui::SliderScalar(label, ImGuiDataType_Double, &position, &low, &high, format,
                             ImGuiSliderFlags_AlwaysClamp |
                                 (high - low > 100 ? ImGuiSliderFlags_Logarithmic : 0)))
        return false;
    if (domain.type != Domain::Type::real)
        position = domain.type == Domain::Type::odd ? 2 * std::floor(position / 2) + 1 : std::round(position);
    position = position < domain.low && !domain.words.empty() ? domain.words[0].value
                                                              : std::clamp(position, low, high);
    return std::exchange(value, position) != position;
}

bool edit(const OptionInfo& option, double& value) {
    switch (option.domain.type) {
    case Domain::Type::boolean:
        return edit_boolean(option.key.c_str(), value);
    case Domain::Type::set:
        return edit_set(option.domain, value);
    case Domain::Type::choice:
        return edit_choice(option.key.c_str(), option.domain, value);
    default:
        return edit_number(option.key.c_str(), option.domain, value);
    }
}

void show_controls(Study& study) {
    std::string group;
    bool open = false;
    for (const Control& control : study.controls()) {
        if (std::exchange(group, control.option.group) != control.option.group)
            open = ImGui::CollapsingHeader(group.c_str(), ImGuiTreeNodeFlags_DefaultOpen);
        if (!open)
            continue;
        double value = control.value;
        const bool changed = edit(control.option, value);
        if (ImGui::IsItemHovered() && !ImGui::IsItemActive())
            ImGui::SetTooltip("%s", control.option.help.c_str());
        if (changed)
            study.change(control, value);
    }
}

void show_layers(Study& study) {
    for (std::size_t i = 0; i < layer_names.size(); ++i) {
        const auto layer = static_cast<Layer>(i);
        if (i % 4 != 0)
            ImGui::SameLine(static_cast<float>(i % 4) * 92);
        ImGui::BeginDisabled(!study.offers(layer));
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
    if (study.layer == Layer::between)
        ImGui::SliderFloat("time", &study.between_time, 0, 1, "%.2f", ImGuiSliderFlags_AlwaysClamp);
    else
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
    if (ImGui::Button("save options"))
        study.save_options();
    ImGui::TextWrapped("%s", study.command_line().c_str());
    ImGui::TextWrapped("%s", study.notice.c_str());
    ImGui::PushStyleColor(ImGuiCol_Text, IM_COL32(255, 208, 64, 255));
    for (const Finding& finding : study.result().findings)
        if (finding.warning)
            ImGui::TextWrapped("Warning: %s", finding.text.c_str());
    ImGui::PopStyleColor();
}

void show_timing(Study& study) {
    ImGui::Checkbox("keep timing", &study.live_timing);
    ImGui::SameLine();
    ImGui::TextDisabled("%s", study.engine().info().renderer.c_str());
    if (study.timing().milliseconds > 0)
        show_tree(study.timing(), study.timing().milliseconds, 0);
}

void copy_command(const Study& study) {
    const std::string line = study.command_line();
    std::cout << line << std::endl;
    ImGui::SetClipboardText(line.c_str());
}

} // namespace parallax::tools
