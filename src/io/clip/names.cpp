#include "io/clip/names.hpp"

#include "io/clip/kind.hpp"
#include "io/clip/order.hpp"
#include "io/codecs.hpp"
#include "io/file.hpp"

#include <algorithm>
#include <array>
#include <charconv>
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

/// Such as 1.png.bak, 2.png~ and 3.png_original. The name does not end in a picture's extension.
bool is_backup(const fs::path& path) {
    constexpr std::array<std::string_view, 5> extensions{".bak", ".old", ".orig", ".part", ".tmp"};
    const auto begins_as_a_pictures = [](std::string extension) {
        while (!extension.empty() && !has_picture_extension("a" + extension))
            extension.pop_back();
        return !extension.empty();
    };
    return path.string().ends_with('~') || std::ranges::count(extensions, extension_of(path)) > 0 ||
           begins_as_a_pictures(extension_of(path)) || begins_as_a_pictures(extension_of(path.stem()));
}

/// A damaged frame must be reported and not skipped, so its extension is enough. The signatures of two
/// letters are not, since a text can begin with them.
bool is_frame_file(const fs::path& path) {
    if (has_picture_extension(path))
        return extension_of(path) != ".gif" || kind_of(path) != Kind::animation;
    if (is_backup(path) || (has_video_extension(path) && kind_of(path) != Kind::picture))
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

/// Empty unless a file has frames that the sequence leaves out.
std::string doubt_of_frames(const std::vector<fs::path>& files) {
    for (const fs::path& file : files)
        if (const Kind kind = kind_of_frame(file, &file == files.data());
            kind == Kind::stack || kind == Kind::animation)
            return concat(
                file.filename().string(),
                " has several frames, of which only the first is taken; give it alone for them all");
    return {};
}

struct Search {
    std::vector<fs::path> clips;
    std::vector<fs::path>& passed_over;
};

/// `above` keeps a link to a folder further up from leading round in circles.
void add_clips(const fs::path& folder, std::set<fs::path> above, Search& search) {
    std::error_code error;
    if (!above.insert(fs::canonical(folder, error)).second)
        return;
    // Reading it as a clip will say what is wrong with it.
    if (fs::directory_iterator(folder, error); error)
        return search.clips.push_back(folder);
    std::vector<std::string> names = names_in(folder);
    std::erase_if(names, [](const std::string& name) { return name.starts_with('.'); });
    sort_names(names);
    const std::ptrdiff_t place = std::ssize(search.clips);
    std::vector<fs::path> pictures;
    std::size_t others = 0;
    bool has_stacks = false;
    for (const std::string& name : names) {
        const fs::path path = folder / name;
        const std::size_t before = search.clips.size();
        if (fs::is_directory(path, error)) {
            add_clips(path, above, search);
        } else if (is_frame_file(path) || names_unread_format(path)) {
            const Kind kind = kind_of_frame(path, pictures.empty());
            const bool is_stack = kind == Kind::stack || kind == Kind::animation;
            has_stacks |= is_stack;
            (is_stack ? search.clips : pictures).push_back(path);
        } else {
            // An animated GIF is no frame, and has a picture's extension.
            (has_video_extension(path) || has_picture_extension(path) ? search.clips : search.passed_over)
                .push_back(path);
        }
        others += search.clips.size() > before ? 1 : 0;
    }
    // A picture for each clip is its thumbnail, and one beside stacks their mask or the like.
    if (!has_stacks && pictures.size() > others)
        search.clips.insert(search.clips.begin() + place, folder);
    else
        search.passed_over.insert(search.passed_over.end(), pictures.begin(), pictures.end());
}

} // namespace

std::vector<fs::path> clips_below(const fs::path& folder, std::vector<fs::path>& passed_over) {
    Search search{{}, passed_over};
    add_clips(folder, {}, search);
    if (search.clips.empty())
        fail_file(folder, "there is no video, and no folder of frames, below this folder");
    return search.clips;
}

std::vector<fs::path> files_in(const fs::path& folder, Content content) {
    return (kind_of(folder) == Kind::pattern ? list_pattern(folder) : list_folder(folder, content)).files;
}

Listing list_folder(const fs::path& folder, Content content) {
    std::vector<std::string> names;
    bool has_arrays = false;
    for (const std::string& name : names_in(folder)) {
        if (std::error_code error; name.starts_with('.') || fs::is_directory(folder / name, error))
            continue;
        has_arrays |= extension_of(name) == ".npy";
        const bool is_data = extension_of(name) == ".flo" || extension_of(name) == ".npy";
        if ((is_data && content != Content::picture) || is_frame_file(folder / name))
            names.push_back(name);
        else if (names_unread_format(name))
            fail_file(folder / name, "this picture format is not read; convert it to PNG, or if it is no "
                                     "frame, move it or name the frames by a pattern");
    }
    if (names.empty())
        fail_file(folder, "this folder holds no ", content == Content::picture ? "pictures" : "data",
                  has_arrays ? "; frames in .npy are named by a pattern, such as %d.npy" : "");
    Listing listing{.doubt = sort_names(names)};
    listing.files.reserve(names.size());
    for (const std::string& name : names)
        listing.files.push_back(folder / name);
    if (listing.doubt.empty())
        listing.doubt = doubt_of_frames(listing.files);
    return listing;
}

Listing list_pattern(const fs::path& pattern) {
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
    return {files, doubt_of_frames(files)};
}

std::string pattern_hint(const fs::path& name) {
    const std::string text = name.filename().string();
    for (std::size_t at = text.find('%'); at != std::string::npos; at = text.find('%', at + 1))
        if (const std::size_t end = text.find_first_not_of(digits, at + 1);
            end != std::string::npos && end > at + 1 && text[end] == 'd' && text[at + 1] != '0' &&
            (text[end + 1] < 'a' || text[end + 1] > 'z'))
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

} // namespace parallax::io
