// XML as OpenCV's FileStorage writes it.
#include "io/calibration/syntax.hpp"

#include <pugixml.hpp>

namespace parallax::io {
namespace {

/// For offsets that never fall.
class LineCounter {
public:
    explicit LineCounter(std::string_view text) : text_(text) {}

    std::size_t index_at(std::ptrdiff_t offset) {
        for (; counted_ < std::min(static_cast<std::size_t>(offset), text_.size()); ++counted_)
            if (text_[counted_] == '\n' || (text_[counted_] == '\r' && text_.substr(counted_, 2) != "\r\n"))
                ++index_;
        return index_;
    }

private:
    std::string_view text_;
    std::size_t counted_ = 0;
    std::size_t index_ = 0;
};

/// A comment divides an element's text into several children.
void collect_words(const pugi::xml_node& element, std::vector<std::string>& words) {
    for (const pugi::xml_node& child : element.children())
        add_words(child.value(), " \t\r\n\"", words);
}

} // namespace

std::vector<Entry> xml_entries(const std::string& name, std::string_view text) {
    LineCounter lines(text);
    pugi::xml_document document;
    if (const pugi::xml_parse_result parsed =
            document.load_buffer(text.data(), text.size(), pugi::parse_default, pugi::encoding_utf8);
        !parsed)
        fail(Error::Kind::file, place_of(name, lines.index_at(parsed.offset)),
             ": not valid XML: ", parsed.description());
    std::vector<Entry> entries;
    for (const pugi::xml_node& member : document.child("opencv_storage").children()) {
        const std::string_view key = std::string_view(member.name()).substr(0, max_word_length);
        const auto add = [&](const pugi::xml_node& element) {
            entries.push_back({std::string(key), {}, place_of(name, lines.index_at(member.offset_debug()))});
            collect_words(element, entries.back().words);
        };
        if (!member.child("data"))
            add(member);
        for (const pugi::xml_node& data : member.children("data"))
            add(data);
    }
    return entries;
}

} // namespace parallax::io
