#include "viewer/pairs.hpp"

#include "common/text.hpp"

namespace parallax::tools {
namespace {

/// The file itself, or a folder's files as the command line takes them.
std::vector<std::string> files_at(const std::string& path, io::Content content = io::Content::picture) {
    if (!std::filesystem::exists(path))
        refuse(path, ": no such file or folder");
    if (!std::filesystem::is_directory(path))
        return {path};
    const std::vector<std::filesystem::path> files = io::files_in(path, content);
    return {files.begin(), files.end()};
}

PairList pair_up(const std::vector<std::string>& firsts, const std::vector<std::string>& seconds,
                 const std::string& truth, io::Content content) {
    if (firsts.size() != seconds.size())
        refuse("the two sides differ in their number of pictures: ", firsts.size(), " and ", seconds.size());
    const std::vector<std::string> truths =
        truth.empty() ? std::vector<std::string>(firsts.size()) : files_at(truth, content);
    if (truths.size() != firsts.size())
        refuse("--truth needs one file for each pair: ", firsts.size(), ", not ", truths.size());
    PairList pairs;
    for (std::size_t i = 0; i < firsts.size(); ++i)
        pairs.push_back({firsts[i], seconds[i], truths[i]});
    return pairs;
}

} // namespace

PairList flow_pairs(const std::string& first, const std::string& second, const std::string& truth) {
    if (!second.empty())
        return pair_up({first}, {second}, truth, io::Content::flow);
    const std::vector<std::string> frames = files_at(first);
    if (frames.size() < 2)
        refuse(first, ": flow needs two pictures, or a folder with two or more");
    return pair_up({frames.begin(), frames.end() - 1}, {frames.begin() + 1, frames.end()}, truth,
                   io::Content::flow);
}

PairList stereo_pairs(const std::string& left, const std::string& right, const std::string& truth) {
    return pair_up(files_at(left), files_at(right), truth, io::Content::disparity);
}

Pair::Pair(PairFiles paths, int channels, std::optional<float> truth_scale)
    : files(std::move(paths)), stored(read_images({{"A", files.first}, {"B", files.second}})),
      first(stored[0]), second(stored[1]) {
    io::match_levels(first, second);
    if (files.truth.empty())
        return;
    truth = channels == 2 ? io::read_flow(files.truth) : io::read_disparity(files.truth, truth_scale);
    require_same_size(files.truth, truth.size(), files.first, first.size());
}

} // namespace parallax::tools
