#include "io/clip/names.hpp"

#include "io/clip/order.hpp"
#include "io/clip/y4m.hpp"
#include "io/codecs.hpp"
#include "io/file.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <fstream>
#include <set>

namespace parallax::io {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view digits = "0123456789";

struct Pattern {
    std::string before;
    std::size_t width = 0;
    std::string after;

    std::string with(std::size_t number) const {
        const std::string text = std::to_string(number);
        return before + std::string(width - std::min(width, text.size()), '0') + text + after;
    }
};

/// A % that begins neither %d, %06d nor %% stands for itself, as in the "my%20depth" of a URL.
std::optional<Pattern> parse_pattern(std::string_view name) {
    Pattern pattern;
    int numbers = 0;
    for (std::size_t i = 0; i < name.size(); ++i) {
        const std::size_t end = name.find_first_not_of(digits, i + 1);
        if (name[i] == '%' && end <= i + 3 && end < name.size() && name[end] == 'd' &&
            (end == i + 1 || name[i + 1] == '0')) {
            std::from_chars(&name[i + 1], &name[end], pattern.width);
            ++numbers;
            i = end;
        } else {
            (numbers == 0 ? pattern.before : pattern.after) += name[i];
            i += name.substr(i, 2) == "%%" ? 1 : 0;
        }
    }
    return numbers == 1 ? std::optional(pattern) : std::nullopt;
}

constexpr std::array<std::string_view, 14> picture_extensions{".png", ".jpg",  ".jpeg", ".tif", ".tiff",
                                                              ".exr", ".webp", ".gif",  ".tga", ".bmp",
                                                              ".pgm", ".ppm",  ".pnm",  ".pfm"};

/// Such as 1.png.bak, 2.png~ and 3.png_original. The name does not end in a picture's extension.
bool is_backup(const fs::path& path) {
    constexpr std::array<std::string_view, 5> extensions{".bak", ".old", ".orig", ".part", ".tmp"};
    const auto begins_an_extension = [&](std::string_view picture) {
        return extension_of(path).starts_with(picture) || extension_of(path.stem()).starts_with(picture);
    };
    return path.string().ends_with('~') || std::ranges::count(extensions, extension_of(path)) > 0 ||
           std::ranges::any_of(picture_extensions, begins_an_extension);
}

/// A damaged frame must be reported and not skipped, so its extension is enough. The signatures of two
/// letters are not, since a text can begin with them.
bool is_frame_file(const fs::path& path) {
    if (std::ranges::count(picture_extensions, extension_of(path)) > 0)
        return true;
    if (is_motion_jpeg(path) || is_backup(path))
        return false;
    const std::string_view format = format_name(head_of(path));
    return format == "PNG" || format == "JPEG" || format == "TIFF" ||
           (!format.empty() && !path.has_extension());
}

bool names_unread_format(const fs::path& path) {
    constexpr std::array<std::string_view, 7> extensions{".avif", ".heic", ".heif", ".jxl",
                                                         ".jp2",  ".hdr",  ".dpx"};
    return std::ranges::count(extensions, extension_of(path)) > 0;
}

std::vector<std::string> names_in(const fs::path& folder) {
    std::vector<std::string> names;
    std::error_code error;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder.empty() ? "." : folder, error))
        names.push_back(entry.path().filename().string());
    if (error)
        cannot("read", folder, error);
    return names;
}

bool has_video_extension(const fs::path& path) {
    constexpr std::array<std::string_view, 15> further{".m4v",  ".mpg", ".mpeg", ".ts",   ".mts",
                                                       ".m2ts", ".mxf", ".flv",  ".wmv",  ".ogv",
                                                       ".3gp",  ".nut", ".h264", ".hevc", ".vob"};
    return is_video_name(path) || is_motion_jpeg(path) || std::ranges::count(further, extension_of(path)) > 0;
}

bool has_pages(const fs::path& file) try {
    return format_name(head_of(file)) == "TIFF" && tiff_pages(file, 2).size() > 1;
} catch (const Error&) {
    // Reading it will say what is wrong.
    return false;
}

/// `above` keeps a link to a folder further up from leading round in circles.
void add_clips(const fs::path& folder, std::set<fs::path> above, std::vector<fs::path>& clips) {
    std::error_code error;
    if (!above.insert(fs::canonical(folder, error)).second)
        return;
    // Reading it as a clip will say what is wrong with it.
    if (fs::directory_iterator(folder, error); error)
        return clips.push_back(folder);
    std::vector<std::string> names = names_in(folder);
    std::erase_if(names, [](const std::string& name) { return name.starts_with('.'); });
    const auto is_picture = [](const std::string& name) {
        return std::ranges::count(picture_extensions, extension_of(name)) > 0 || names_unread_format(name);
    };
    const auto pictures = std::ranges::count_if(names, is_picture);
    const auto first_picture = std::ranges::min_element(
        names, {}, [&](const std::string& name) { return std::pair(!is_picture(name), name); });
    const bool has_stacks = pictures > 0 && has_pages(folder / *first_picture);
    const std::size_t place = clips.size();
    std::erase_if(names, [&](const std::string& name) { return !has_stacks && is_picture(name); });
    sort_names(names);
    std::ptrdiff_t others = 0;
    for (const std::string& name : names) {
        const bool is_folder = fs::is_directory(folder / name, error);
        if (is_folder)
            add_clips(folder / name, above, clips);
        else if (has_video_extension(name) || is_picture(name))
            clips.push_back(folder / name);
        others += is_folder || has_video_extension(name) ? 1 : 0;
    }
    // A picture for each video or folder is its thumbnail.
    if (!has_stacks && pictures > others)
        clips.insert(clips.begin() + static_cast<std::ptrdiff_t>(place), folder);
}

} // namespace

std::string head_of(const fs::path& path) {
    if (std::error_code error; !fs::is_regular_file(path, error))
        return {};
    std::string head(16, '\0');
    head.resize(std::ifstream(path, std::ios::binary).read(head.data(), 16).gcount());
    return head;
}

bool is_motion_jpeg(const fs::path& path) {
    return extension_of(path) == ".mjpeg" || extension_of(path) == ".mjpg";
}

std::vector<fs::path> clips_below(const fs::path& folder) {
    std::vector<fs::path> clips;
    add_clips(folder, {}, clips);
    if (clips.empty())
        fail_file(folder, "there is no video, and no folder of frames, below this folder");
    return clips;
}

std::vector<fs::path> files_in(const fs::path& folder, Content content) {
    return list_folder(folder, content).files;
}

Listing list_folder(const fs::path& folder, Content content) {
    std::vector<std::string> names;
    for (const std::string& name : names_in(folder)) {
        if (std::error_code error; name.starts_with('.') || fs::is_directory(folder / name, error))
            continue;
        const bool is_data = extension_of(name) == ".flo" || extension_of(name) == ".npy";
        if ((is_data && content != Content::picture) || is_frame_file(folder / name))
            names.push_back(name);
        else if (names_unread_format(name))
            fail_file(folder / name, "this picture format is not read; convert it to PNG, or if it is no "
                                     "frame, move it or name the frames by a pattern");
    }
    if (names.empty())
        fail_file(folder, "this folder holds no ", content == Content::picture ? "pictures" : "data");
    Listing listing{.doubt = sort_names(names)};
    listing.files.reserve(names.size());
    for (const std::string& name : names)
        listing.files.push_back(folder / name);
    return listing;
}

std::vector<fs::path> files_of_pattern(const fs::path& pattern) {
    const std::optional<Pattern> parts = parse_pattern(pattern.filename().string());
    if (!parts)
        fail_file(pattern, "the number must be in the file's name, not in a folder's");
    std::set<std::size_t> numbers;
    for (const std::string& name : names_in(pattern.parent_path())) {
        if (name.size() <= parts->before.size() + parts->after.size())
            continue;
        std::size_t number = 0;
        std::from_chars(&name[parts->before.size()], name.data() + name.size() - parts->after.size(), number);
        if (parts->with(number) == name)
            numbers.insert(number);
    }
    if (numbers.empty())
        fail_file(pattern, "no file matches this pattern");
    std::vector<fs::path> files;
    for (std::size_t number = *numbers.begin(); files.size() < numbers.size(); ++number) {
        files.push_back(pattern.parent_path() / parts->with(number));
        if (!numbers.contains(number))
            fail_file(files.back(), "this frame is missing; give the folder to go on without it");
    }
    return files;
}

std::string pattern_hint(const fs::path& name) {
    const std::string text = name.filename().string();
    for (std::size_t at = text.find('%'); at != std::string::npos; at = text.find('%', at + 1))
        if (const std::size_t end = text.find_first_not_of(digits, at + 1);
            end != std::string::npos && end > at + 1 && text[end] == 'd' && text[at + 1] != '0')
            return concat("; for a padded number write %0", text.substr(at + 1, end - at), ", not ",
                          text.substr(at, end + 1 - at));
    return {};
}

std::optional<fs::path> numbered(const fs::path& name, std::size_t number) {
    const std::optional<Pattern> pattern = parse_pattern(name.string());
    return pattern ? std::optional<fs::path>(pattern->with(number)) : std::nullopt;
}

std::string_view container_of(const fs::path& path) {
    constexpr std::array<std::pair<std::string_view, std::string_view>, 5> containers{
        {{".mp4", "mp4"}, {".mkv", "matroska"}, {".mov", "mov"}, {".avi", "avi"}, {".webm", "webm"}}};
    for (const auto& [extension, container] : containers)
        if (extension == extension_of(path))
            return container;
    return {};
}

bool is_video_name(const fs::path& path) {
    return path == "-" || extension_of(path) == ".y4m" || !container_of(path).empty();
}

bool is_clip(const fs::path& source) {
    std::error_code error;
    if (!fs::exists(source, error))
        return is_video_name(source) || numbered(source, 0);
    const std::string head = head_of(source);
    return fs::is_directory(source, error) || head.starts_with(y4m_signature) || is_motion_jpeg(source) ||
           (is_video_name(source) && format_name(head).empty());
}

} // namespace parallax::io
