#include "io/calibration/syntax.hpp"

#include "io/file.hpp"

#include <algorithm>
#include <charconv>
#include <utility>

namespace parallax::io {
namespace {

constexpr std::size_t max_calibration_bytes = 1 << 20;

/// A # after a quote may be within it, so there it stays.
std::string_view without_comment(std::string_view line) {
    const std::size_t at = line.find_first_of("#\"'");
    const bool is_comment =
        at < line.size() && line[at] == '#' && (at == 0 || spaces.find(line[at - 1]) < spaces.size());
    return is_comment ? line.substr(0, at) : line;
}

Lines lines_of(std::string_view text) {
    Lines lines;
    while (!text.empty()) {
        const std::size_t end = std::min(text.find_first_of("\r\n"), text.size());
        lines.push_back(without_comment(text.substr(0, end)));
        text.remove_prefix(std::min(end + (text.substr(end, 2) == "\r\n" ? 2 : 1), text.size()));
    }
    return lines;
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

/// As "cam0:" does in a Kalibr chain.
bool opens_camera(std::string_view line) {
    const auto [key, value] = split_at(line, ':');
    return key.size() > 3 && key.starts_with("cam") &&
           key.find_first_not_of("0123456789", 3) == std::string_view::npos && value.empty();
}

/// Of the first two cameras, under keys such as "cam0.intrinsics". Each is read as a file of its own would
/// be, so that indentation does not matter here either.
std::vector<Entry> chain_entries(const std::string& name, const Lines& lines) {
    std::vector<Entry> entries;
    for (const std::string_view camera : {"cam0", "cam1"}) {
        Lines own = lines;
        std::string_view current;
        for (std::string_view& line : own) {
            if (opens_camera(line))
                current = split_at(std::exchange(line, {}), ':').first;
            else if (current != camera)
                line = {};
        }
        for (Entry& entry : yaml_entries(name, own)) {
            entry.key = std::string(camera) + '.' + entry.key;
            entries.push_back(std::move(entry));
        }
    }
    return entries;
}

std::vector<Entry> plain_entries(const std::string& name, const Lines& lines, char separator) {
    std::vector<Entry> entries;
    for (std::size_t i = 0; i < lines.size(); ++i) {
        if (is_blank(lines[i]))
            continue;
        const auto [key, value] = split_at(lines[i], separator);
        if (key.empty())
            fail(Error::Kind::file, place_of(name, i), ": expected a name, '", separator, "' and a value");
        Entry entry{std::string(key), {}, place_of(name, i)};
        add_words(value, " \t[];", entry.words);
        entries.push_back(std::move(entry));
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
    if (const std::size_t first = bytes.find_first_not_of(" \t\r\n");
        first < bytes.size() && bytes[first] == '<')
        return {name, Entries::Layout::opencv, xml_entries(name, bytes)};
    const Lines lines = lines_of(bytes);
    if (std::ranges::any_of(lines, is_middlebury_line))
        return {name, Entries::Layout::middlebury, plain_entries(name, lines, '=')};
    if (std::ranges::any_of(lines, is_kitti_line))
        return {name, Entries::Layout::kitti, plain_entries(name, lines, ':')};
    const auto has_intrinsics = [](std::string_view line) {
        return split_at(line, ':').first == "intrinsics";
    };
    if (std::ranges::any_of(lines, opens_camera) && std::ranges::any_of(lines, has_intrinsics))
        return {name, Entries::Layout::kalibr, chain_entries(name, lines)};
    Entries entries{name, Entries::Layout::opencv, yaml_entries(name, lines)};
    if (entries.find({"intrinsics"}) && entries.find({"T_BS"}))
        entries.layout = Entries::Layout::euroc;
    else if (entries.find({"camera_matrix"}) || (entries.find({"k", "K"}) && entries.find({"p", "P"})))
        entries.layout = Entries::Layout::ros;
    return entries;
}

void refuse_layout(const std::string& place, std::string_view detail) {
    fail(Error::Kind::file, place, ": not a calibration in a known layout", detail,
         "; those are OpenCV's YAML or XML (M1, D1, M2 and D2, with R and T or with R1, R2, P1 and P2, under "
         "no "
         "other key), ROS camera_info, Kalibr's camera chain, EuRoC's sensor.yaml, Middlebury's calib.txt "
         "and KITTI's");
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
