#include "cli/folders.hpp"

#include "cli/job.hpp"
#include "common/text.hpp"

#include <algorithm>
#include <array>

namespace parallax::tools {

namespace fs = std::filesystem;

namespace {

/// Whether a link leads to one of the `depth` folders that it lies in, and so round in circles.
bool leads_up(const fs::path& link, int depth) {
    std::error_code error;
    for (fs::path above = link.parent_path(); depth-- > 0; above = above.parent_path())
        if (fs::equivalent(link, above, error))
            return true;
    return false;
}

} // namespace

std::map<std::string, std::string> data_files_below(const File& folder) {
    constexpr std::array extensions{".flo", ".npy", ".pfm", ".png", ".pgm", ".exr", ".tif", ".tiff"};
    std::map<std::string, std::string> files;
    std::error_code error;
    for (fs::recursive_directory_iterator entry(folder.path, fs::directory_options::follow_directory_symlink,
                                                error);
         !error && entry != fs::end(entry); entry.increment(error)) {
        const File file{folder.flag, entry->path().string()};
        if (entry->path().filename().string().starts_with('.') ||
            (entry->is_symlink() && leads_up(entry->path(), entry.depth() + 1)))
            entry.disable_recursion_pending();
        else if (std::ranges::any_of(extensions,
                                     [&](const char* extension) { return file.has_extension(extension); }))
            if (const auto [place, is_new] = files.emplace(
                    entry->path().lexically_relative(folder.path).replace_extension().generic_string(),
                    file.path);
                !is_new)
                refuse(place->second, " and ", file.path,
                       " differ only in their extensions; keep one of them in this folder");
    }
    if (error)
        refuse(folder.path, ": cannot read: ", error.message());
    if (files.empty())
        refuse(folder.path, ": this folder holds no flow or disparity");
    return files;
}

File output_for(File output, const std::string& name) {
    if (!output)
        return output;
    output.path = replaced(output.path, stem_placeholder, name);
    make_folder_for(output.path);
    return output;
}

void require_stem(const File& output, std::string_view example) {
    if (output && output.path.find(stem_placeholder) == std::string::npos)
        refuse(output.flag, " gets a file for each one in the folder, so its name needs ", stem_placeholder,
               ", as in 'out/", stem_placeholder, example, "'");
}

} // namespace parallax::tools
