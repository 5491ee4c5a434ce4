#include "viewer/pairs.hpp"

#include "common/text.hpp"

#include <parallax/io.hpp>

#include <algorithm>
#include <cstring>
#include <set>

namespace parallax::tools {
namespace {

enum class Holding { pictures, truth };

/// The file itself, or a folder's files of that kind in natural order: 9 before 10.
std::vector<std::string> files_at(const std::string& path, Holding holding = Holding::pictures) {
    if (!std::filesystem::exists(path))
        refuse(path, ": no such file or folder");
    if (!std::filesystem::is_directory(path))
        return {path};
    std::set<std::string> readable{".png", ".jpg", ".jpeg", ".tif", ".tiff",
                                   ".bmp", ".pgm", ".ppm",  ".pnm", ".pfm"};
    if (holding == Holding::truth)
        readable.insert({".flo", ".npy"});
    std::vector<std::string> files;
    for (const auto& entry : std::filesystem::directory_iterator(path)) {
        std::string extension = entry.path().extension();
        std::ranges::transform(extension, extension.begin(), [](unsigned char c) { return std::tolower(c); });
        if (readable.contains(extension) && !entry.path().filename().string().starts_with('.'))
            files.push_back(entry.path());
    }
    if (files.empty())
        refuse(path, ": the folder has no ", holding == Holding::truth ? "ground truth" : "pictures");
    std::ranges::sort(files, [](auto& a, auto& b) { return strverscmp(a.c_str(), b.c_str()) < 0; });
    return files;
}

PairList pair_up(const std::vector<std::string>& firsts, const std::vector<std::string>& seconds,
                 const Arguments& arguments) {
    if (firsts.size() != seconds.size())
        refuse("the two sides differ in their number of pictures: ", firsts.size(), " and ", seconds.size());
    const std::vector<std::string> truths = arguments.has("--truth")
                                                ? files_at(arguments.text("--truth"), Holding::truth)
                                                : std::vector<std::string>(firsts.size());
    if (truths.size() != firsts.size())
        refuse("--truth needs one file for each pair: ", firsts.size(), ", not ", truths.size());
    PairList pairs;
    for (std::size_t i = 0; i < firsts.size(); ++i)
        pairs.push_back({firsts[i], seconds[i], truths[i]});
    return pairs;
}

} // namespace

PairList flow_pairs(const Arguments& arguments) {
    if (arguments.has("B"))
        return pair_up({arguments.text("A")}, {arguments.text("B")}, arguments);
    const std::vector<std::string> frames = files_at(arguments.text("A"));
    if (frames.size() < 2)
        refuse(arguments.text("A"), ": flow needs two pictures, or a folder with two or more");
    return pair_up({frames.begin(), frames.end() - 1}, {frames.begin() + 1, frames.end()}, arguments);
}

PairList stereo_pairs(const Arguments& arguments) {
    return pair_up(files_at(arguments.text("L")), files_at(arguments.text("R")), arguments);
}

Pair::Pair(PairFiles paths, int channels, std::optional<float> truth_scale) : files(std::move(paths)) {
    std::tie(first, second) = io::read_pair(files.first, files.second);
    if (files.truth.empty())
        return;
    truth = channels == 2 ? io::read_flow(files.truth) : io::read_disparity(files.truth, truth_scale);
    if (truth.size() != first.size())
        refuse("the sizes differ: ", files.truth, " is ", truth.size(), " and ", files.first, " is ",
               first.size());
}

} // namespace parallax::tools
