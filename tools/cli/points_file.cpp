#include "cli/points_file.hpp"

#include "cli/report.hpp"
#include "common/text.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstring>
#include <fstream>

namespace parallax::tools {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t most_bytes = std::size_t{64} << 20;

std::string read_bytes(const std::filesystem::path& path) {
    std::ifstream file(path, std::ios::binary);
    std::string bytes;
    for (std::array<char, 65536> block{}; file && bytes.size() <= most_bytes;)
        bytes.append(block.data(), file.read(block.data(), block.size()).gcount());
    if (bytes.size() > most_bytes)
        refuse(path.string(), ": is larger than the ", most_bytes >> 20, " MiB that a list of points may be");
    if (!file.eof())
        refuse(path.string(), ": cannot be read: ", std::strerror(errno));
    return bytes;
}

/// With one byte a character and one kind of line end. Only ASCII matters, so the rest of UTF-16 is dropped.
std::string plain_text(std::string_view bytes) {
    const bool is_big_endian = bytes.starts_with("\xFE\xFF");
    const std::size_t width = is_big_endian || bytes.starts_with("\xFF\xFE") ? 2 : 1;
    bytes.remove_prefix(width == 2 ? 2 : bytes.starts_with("\xEF\xBB\xBF") ? 3 : 0);
    std::string text;
    char last = 0;
    for (; bytes.size() >= width; bytes.remove_prefix(width)) {
        const bool is_wide = width == 2 && bytes[is_big_endian ? 0 : 1] != 0;
        const char letter = is_wide ? '?' : bytes[is_big_endian ? 1 : 0];
        if (letter != '\n' || last != '\r')
            text += letter == '\r' ? '\n' : letter;
        last = letter;
    }
    return text;
}

/// Of blanks and of no-break spaces, in UTF-8 or Latin-1.
std::string_view trimmed(std::string_view text) {
    constexpr auto blanks = " \t\xC2\xA0"sv;
    text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
    return text.substr(0, text.find_last_not_of(blanks) + 1);
}

/// Takes the rows of a text one by one.
class Rows {
public:
    Rows(std::string name, std::string_view text, char separator)
        : name_(std::move(name)), text_(text), separator_(separator) {}

    /// The fields of the next row that has any text, up to the last that does; none at the end.
    std::vector<std::string> next() {
        std::vector<std::string> fields;
        while (fields.empty() && !text_.empty()) {
            fields = take_row();
            while (!fields.empty() && fields.back().empty())
                fields.pop_back();
        }
        return fields;
    }

    /// About the row last taken.
    template <class... Parts>
    [[noreturn]] void fail(const Parts&... parts) const {
        refuse(name_, ", line ", std::max(line_, 1), ": ", parts...);
    }

    char separator() const { return separator_; }

private:
    std::vector<std::string> take_row() {
        line_ = next_line_;
        std::vector<std::string> fields(1);
        bool is_quoted = false;
        // A quote within a field's text, as for inches, opens nothing.
        bool may_open = true;
        while (!text_.empty()) {
            const char letter = text_.front();
            text_.remove_prefix(1);
            next_line_ += letter == '\n' ? 1 : 0;
            if (letter == '"' && may_open) {
                is_quoted = !is_quoted;
            } else if (letter == '\n' && !is_quoted) {
                break;
            } else if (letter == separator_ && !is_quoted) {
                fields.emplace_back();
                may_open = true;
            } else {
                fields.back() += letter;
                may_open = may_open && (is_quoted || letter == ' ');
            }
        }
        if (is_quoted)
            fail("a quote is not closed");
        for (std::string& field : fields)
            field = std::string(trimmed(field));
        return fields;
    }

    std::string name_;
    std::string_view text_;
    char separator_;
    int line_ = 0;
    int next_line_ = 1;
};

/// The place of the column with this letter for its name, in either case.
std::optional<std::size_t> find_column(const Rows& rows, const std::vector<std::string>& names, char letter) {
    const auto is_it = [=](const std::string& name) {
        return name.size() == 1 && std::tolower(name[0]) == letter;
    };
    const auto count = std::ranges::count_if(names, is_it);
    if (count > 1)
        rows.fail("there are several columns named ", letter);
    return count == 0 ? std::nullopt : std::optional(std::ranges::find_if(names, is_it) - names.begin());
}

/// `decimal_mark` is the file's, or 0 until a number has had one.
float parse_number(const Rows& rows, char column, std::string field, char& decimal_mark) {
    const std::string shown = field.substr(0, 40);
    const std::size_t mark = field.find_first_of(".,");
    if (mark != std::string::npos) {
        if (decimal_mark != 0 && field[mark] != decimal_mark)
            rows.fail(column, " is '", shown, "', but earlier numbers have '", decimal_mark,
                      "' as their decimal mark");
        // Where commas also part the fields, the spreadsheet's language may have either meaning for them.
        if (decimal_mark == 0 && field[mark] == ',' && rows.separator() == ',' && mark <= 2 &&
            field.size() == mark + 4)
            rows.fail(column, " is '", shown, "', whose comma may mark thousands or decimals");
        decimal_mark = std::exchange(field[mark], '.');
    }
    float value = 0;
    const char* const end = field.data() + field.size();
    const auto [stop, error] = std::from_chars(field.data() + (field.starts_with('+') ? 1 : 0), end, value);
    if (error != std::errc() || stop != end || !is_known(value))
        rows.fail(column, " must be a number, not '", shown, "'");
    return value;
}

std::vector<Point> parse_points(Rows& rows, std::size_t columns, std::size_t x, std::size_t y, Size frame) {
    std::vector<Point> points;
    char decimal_mark = 0;
    for (std::vector<std::string> fields; !(fields = rows.next()).empty();) {
        if (fields.size() > columns)
            rows.fail("there are ", fields.size(), " fields, but only ", columns, " columns have names");
        if (points.size() == TrackStream::max_points)
            rows.fail("at most ", TrackStream::max_points, " points can be tracked");
        fields.resize(columns);
        const Point point{parse_number(rows, 'x', fields[x], decimal_mark),
                          parse_number(rows, 'y', fields[y], decimal_mark)};
        if (!point.lies_within(frame))
            rows.fail("(", point.x, ", ", point.y, ") lies outside the first frame, which is ", frame);
        points.push_back(point);
    }
    if (points.empty())
        rows.fail("there are no points below the columns' names");
    return points;
}

} // namespace

std::vector<Point> read_points(const std::filesystem::path& path, Size frame) {
    std::string text = plain_text(read_bytes(path));
    // Excel's hint of the separator, which the names show anyway.
    if (text.starts_with("sep="))
        text.erase(0, text.find('\n'));
    for (const char separator : {',', ';', '\t'}) {
        Rows rows(path.string(), text, separator);
        const std::vector<std::string> names = rows.next();
        const std::optional<std::size_t> x = find_column(rows, names, 'x');
        const std::optional<std::size_t> y = find_column(rows, names, 'y');
        if (!x || !y)
            continue;
        std::vector<Point> points = parse_points(rows, names.size(), *x, *y, frame);
        if (std::ranges::any_of(
                names, [](const std::string& name) { return name == "id" || name == "ID" || name == "Id"; }))
            print_warning(path.string() +
                          ": its ids are not read; those of the tracks count its points from 0");
        return points;
    }
    Rows rows(path.string(), text, ',');
    rows.next();
    rows.fail("the first row must name the columns x and y, with commas, semicolons or tabs between them");
}

} // namespace parallax::tools
