#include "io/calibration/entries.hpp"

#include "io/file.hpp"

#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <charconv>

namespace parallax::io {
namespace {

using Lines = std::vector<std::string_view>;

constexpr std::size_t max_calibration_bytes = 1 << 20;
/// One more than any list that is used, so that a longer one is still refused.
constexpr std::size_t max_words = 17;
constexpr std::string_view spaces = " \t\r";

std::string_view trimmed(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(spaces), text.size()));
    return text.substr(0, text.find_last_not_of(spaces) + 1);
}

Lines lines_of(std::string_view text) {
    Lines lines;
    while (!text.empty()) {
        const std::size_t end = std::min(text.find_first_of("\r\n"), text.size());
        lines.push_back(text.substr(0, end));
        text.remove_prefix(std::min(end + (text.substr(end, 2) == "\r\n" ? 2 : 1), text.size()));
    }
    return lines;
}

/// Or a comment.
bool is_blank(std::string_view line) {
    return trimmed(line).empty() || trimmed(line).starts_with('#');
}

/// The key and the value; both are empty if the line has no `separator`.
std::pair<std::string_view, std::string_view> split_at(std::string_view line, char separator) {
    const std::size_t at = line.find(separator);
    if (at == std::string_view::npos)
        return {};
    return {trimmed(line.substr(0, at)), trimmed(line.substr(at + 1))};
}

bool is_middlebury_line(std::string_view line) {
    const std::string_view key = split_at(line, '=').first;
    return key == "cam0" || key == "cam1" || key == "baseline";
}

/// OpenCV's files have a P1 too, but not with bare numbers.
bool is_kitti_line(std::string_view line) {
    const auto [key, value] = split_at(line, ':');
    return (key.starts_with("P_rect_") || (key.size() == 2 && key[0] == 'P')) &&
           value.find_first_of("0123456789+-") == 0;
}

std::string place_of(const std::string& name, std::size_t line_index) {
    return concat(name, ": line ", line_index + 1);
}

std::vector<Entry> plain_entries(const std::string& name, const Lines& lines, char separator) {
    constexpr std::string_view between = " \t[];";
    std::vector<Entry> entries;
    for (std::size_t i = 0; i < lines.size(); ++i) {
        if (is_blank(lines[i]))
            continue;
        const auto [key, value] = split_at(lines[i], separator);
        if (key.empty())
            fail(Error::Kind::file, place_of(name, i), ": expected a name, '", separator, "' and a value");
        Entry entry{std::string(key), {}, place_of(name, i)};
        for (std::size_t start = value.find_first_not_of(between); start < value.size();) {
            const std::size_t end = value.find_first_of(between, start);
            entry.words.emplace_back(value.substr(start, end - start));
            start = value.find_first_not_of(between, end);
        }
        entries.push_back(std::move(entry));
    }
    return entries;
}

bool is_matrix_member(std::string_view key) {
    return key == "rows" || key == "cols" || key == "dt" || key == "data";
}

/// Blanks what is indented under a key that opens neither a matrix nor a list of numbers, so that the width
/// of a chessboard, say, is not taken for the pictures'.
Lines without_other_mappings(Lines lines) {
    const auto indent = [&](std::size_t i) { return lines[i].find_first_not_of(spaces); };
    for (std::size_t parent = 0; parent < lines.size(); ++parent) {
        const auto [name, value] = split_at(lines[parent], ':');
        if (is_blank(lines[parent]) || name.empty() || is_matrix_member(name) || !is_blank(value))
            continue;
        bool is_other = false;
        std::size_t end = parent + 1;
        for (; end < lines.size() && (is_blank(lines[end]) || indent(end) > indent(parent)); ++end) {
            if (is_other || is_blank(lines[end]))
                continue;
            const std::string_view key = split_at(lines[end], ':').first;
            if (key.empty() || key == "data")
                break;
            is_other = !is_matrix_member(key);
        }
        for (; is_other && parent + 1 < end; ++parent)
            lines[parent + 1] = {};
    }
    return lines;
}

/// With nothing nested but matrices, a line's key says how deep it is, whatever stray spaces it has.
/// OpenCV's "%YAML:1.0" is not YAML, and goes. Every line keeps its number.
std::string reindented(const Lines& lines) {
    std::string text;
    for (const std::string_view indented : without_other_mappings(lines)) {
        const std::string_view line = trimmed(indented);
        const auto [key, value] = split_at(line, ':');
        if (line.starts_with('%') || line.starts_with('#') || line == "---" || line == "...")
            text += '\n';
        else if (key.empty() || key.starts_with('-'))
            text.append("    ").append(line) += '\n';
        else
            text.append(is_matrix_member(key) ? "  " : "").append(key).append(": ").append(value) += '\n';
    }
    return text;
}

/// Of a scalar, a list, a list of rows or a matrix.
void collect_words(const YAML::Node& node, std::vector<std::string>& words, int depth = 0) {
    if (depth > 3 || words.size() >= max_words)
        return;
    if (node.IsSequence()) {
        for (std::size_t i = 0; i < std::min(node.size(), max_words); ++i)
            collect_words(node[i], words, depth + 1);
    } else if (node.IsMap() && node["data"]) {
        collect_words(node["data"], words, depth + 1);
    } else {
        words.push_back(node.Scalar());
    }
}

std::vector<Entry> yaml_entries(const std::string& name, const Lines& lines) {
    std::vector<Entry> entries;
    try {
        const YAML::Node root = YAML::Load(reindented(lines));
        if (!root.IsMap())
            fail_file(name, "not a calibration in OpenCV's YAML or the layouts of ROS, Middlebury or KITTI");
        for (const auto& member : root) {
            entries.push_back({member.first.Scalar(), {}, place_of(name, member.first.Mark().line)});
            collect_words(member.second, entries.back().words);
            if (!member.second.IsMap())
                continue;
            // Further data counts as a second entry, which `find` refuses if it differs.
            int seen = 0;
            for (const auto& part : member.second)
                if (part.first.Scalar() == "data" && ++seen > 1) {
                    entries.push_back({member.first.Scalar(), {}, place_of(name, part.first.Mark().line)});
                    collect_words(part.second, entries.back().words);
                }
        }
    } catch (const YAML::Exception& error) {
        fail(Error::Kind::file, place_of(name, std::max(error.mark.line, 0)),
             ": not valid YAML: ", error.msg);
    }
    return entries;
}

} // namespace

std::vector<double> Entry::numbers(std::initializer_list<std::size_t> counts) const {
    std::vector<double> values;
    for (const std::string& word : words) {
        const char* const last = word.data() + word.size();
        const auto [end, error] =
            std::from_chars(word.data() + word.starts_with('+'), last, values.emplace_back());
        if (error != std::errc() || end != last || !(std::abs(values.back()) < 1e15))
            refuse("holds '", word.substr(0, 40), "', which is not a number such as 12.5");
    }
    if (std::ranges::count(counts, values.size()) == 0) {
        std::string wanted;
        for (const std::size_t count : counts)
            wanted += concat(wanted.empty() ? "" : " or ", count);
        refuse("has ", values.size(), values.size() == max_words ? " or more" : "", " numbers, not ", wanted);
    }
    return values;
}

const Entry* Entries::find(Keys keys) const {
    const Entry* found = nullptr;
    for (const Entry& entry : all) {
        if (std::ranges::count(keys, entry.key) == 0)
            continue;
        if (found && found->words != entry.words)
            entry.refuse("differs from the ", found->key, " at ", found->place);
        found = &entry;
    }
    return found;
}

const Entry& Entries::require(Keys keys) const {
    const Entry* entry = find(keys);
    if (!entry)
        fail_file(name, "there is no ", *keys.begin(),
                  layout == Layout::opencv
                      ? "; a calibration from OpenCV needs M1, D1, M2 and D2, and either R "
                        "and T or R1, R2, P1 and P2, in one file or several and under no other key"
                      : "");
    return *entry;
}

Entries parse_entries(const std::string& name, std::string_view bytes) {
    if (bytes.empty())
        fail_file(name, "the file is empty");
    if (bytes.size() > max_calibration_bytes || bytes.find('\0') != std::string_view::npos)
        fail_file(name, "not a calibration, which is UTF-8 text of at most 1 MiB");
    if (constexpr std::string_view byte_order_mark = "\xef\xbb\xbf"; bytes.starts_with(byte_order_mark))
        bytes.remove_prefix(byte_order_mark.size());
    if (bytes.starts_with("<?xml"))
        fail_file(name, "XML is not read; have OpenCV save the calibration as .yml");
    const Lines lines = lines_of(bytes);
    if (std::ranges::any_of(lines, is_middlebury_line))
        return {name, Entries::Layout::middlebury, plain_entries(name, lines, '=')};
    if (std::ranges::any_of(lines, is_kitti_line))
        return {name, Entries::Layout::kitti, plain_entries(name, lines, ':')};
    Entries entries{name, Entries::Layout::opencv, yaml_entries(name, lines)};
    if (entries.find({"camera_matrix"}))
        entries.layout = Entries::Layout::ros;
    return entries;
}

Calibration read_calibration(std::span<const std::filesystem::path> files,
                             const CalibrationRequest& request) {
    if (files.empty() || request.size.width < 1 || request.size.height < 1)
        refuse("a calibration needs at least one file, and the size of the pictures");
    std::vector<Entries> parsed;
    for (const std::filesystem::path& path : files)
        parsed.push_back(parse_entries(path.string(), InputFile(path).bytes()));
    return interpret(parsed, request);
}

} // namespace parallax::io
