#include "io/clip/y4m.hpp"

#include "io/codecs.hpp"

#include <array>
#include <charconv>

namespace parallax::io {
namespace {

int header_number(std::string_view text) {
    int value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc() || end != text.data() + text.size() || value < 0)
        malformed("its header has '", text.substr(0, 20), "' where a number belongs");
    return value;
}

/// 0:0 means unknown.
Ratio header_ratio(std::string_view text, Ratio if_unknown) {
    const std::size_t colon = text.find(':');
    const Ratio ratio{header_number(text.substr(0, colon)), header_number(text.substr(colon + 1))};
    if (colon == std::string_view::npos)
        malformed("its header has '", text, "' where a ratio belongs");
    return ratio.numerator > 0 && ratio.denominator > 0 ? ratio : if_unknown;
}

void parse_sampling(std::string_view name, Y4mHeader& header) {
    constexpr std::array<std::pair<std::string_view, Size>, 5> samplings{
        {{"mono", {}}, {"444", {1, 1}}, {"422", {2, 1}}, {"420", {2, 2}}, {"411", {4, 1}}}};
    for (const auto& [prefix, subsampling] : samplings) {
        if (!name.starts_with(prefix))
            continue;
        std::string_view depth = name.substr(prefix.size());
        header.has_alpha = name == "444alpha";
        if (depth == "mpeg2" || depth == "paldv")
            header.format.tags = std::make_shared<VideoTags>(
                VideoTags{.chroma_site = depth == "mpeg2" ? ChromaSite::left : ChromaSite::top_left});
        if (depth == "jpeg")
            header.format.tags = std::make_shared<VideoTags>(VideoTags{.chroma_site = ChromaSite::centre});
        if (depth.empty() || header.has_alpha || header.format.tags)
            depth = "8";
        header.planes.yuv.bits = header_number(depth.substr(depth.starts_with('p') ? 1 : 0));
        require_range("the bits of a sample", header.planes.yuv.bits, 8, 16);
        header.planes.yuv.subsampling = subsampling;
        return;
    }
    malformed("its sampling, '", name.substr(0, 20), "', is not 420, 422, 444, 411 or mono");
}

} // namespace

Y4mHeader parse_y4m_header(std::string_view line) {
    if (!line.starts_with(y4m_signature))
        malformed("it does not begin with ", y4m_signature);
    Y4mHeader header;
    Size size;
    std::optional<bool> full_range;
    for (std::size_t end = y4m_signature.size(); end + 1 < line.size();) {
        const std::size_t start = end + 1;
        end = std::min(line.find(' ', start), line.size());
        const std::string_view word = line.substr(start, end - start);
        if (word.starts_with('W'))
            size.width = header_number(word.substr(1));
        else if (word.starts_with('H'))
            size.height = header_number(word.substr(1));
        else if (word.starts_with('F'))
            header.format.frame_rate = header_ratio(word.substr(1), VideoFormat().frame_rate);
        else if (word.starts_with('A'))
            header.format.pixel_aspect = header_ratio(word.substr(1), {});
        else if (word.starts_with('I'))
            header.is_interlaced = word == "It" || word == "Ib" || word == "Im";
        else if (word.starts_with('C'))
            parse_sampling(word.substr(1), header);
        else if (word.starts_with("XCOLORRANGE="))
            full_range = word.ends_with("=FULL");
    }
    header.planes.size = checked_size(size.width, size.height);
    header.planes.yuv.full_range = full_range.value_or(header.planes.yuv.subsampling == Size());
    header.format.matrix = VideoFormat::Matrix::unstated;
    if (header.planes.yuv.subsampling == Size())
        header.format.tags = std::make_shared<VideoTags>(VideoTags{.is_yuv = false});
    header.planes.describe(header.format);
    return header;
}

std::string encode_y4m_header(const Planes& planes, const VideoFormat& format) {
    const Ratio rate = format.frame_rate;
    const Ratio aspect = format.pixel_aspect;
    const Size shared = planes.yuv.subsampling;
    const ChromaSite site = format.tags ? format.tags->chroma_site : ChromaSite::unstated;
    const std::string variant = planes.yuv.bits > 8            ? concat('p', planes.yuv.bits)
                                : shared.height == 1           ? ""
                                : site == ChromaSite::left     ? "mpeg2"
                                : site == ChromaSite::top_left ? "paldv"
                                                               : "jpeg";
    return concat(y4m_signature, " W", planes.size.width, " H", planes.size.height, " F", rate.numerator, ':',
                  rate.denominator, " Ip A", aspect.numerator, ':', aspect.denominator,
                  shared.width == 1    ? " C444"
                  : shared.height == 1 ? " C422"
                                       : " C420",
                  variant, " XCOLORRANGE=", planes.yuv.full_range ? "FULL\n" : "LIMITED\n");
}

} // namespace parallax::io
