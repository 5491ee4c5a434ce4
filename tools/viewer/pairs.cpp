#include "viewer/pairs.hpp"

#include "common/text.hpp"

#include <algorithm>

namespace parallax::tools {
namespace {

namespace fs = std::filesystem;

/// The file itself, or a folder's files as the command line takes them.
std::vector<std::string> files_at(const std::string& path, io::Content content = io::Content::picture) {
    if (!fs::exists(path))
        refuse(path, ": no such file or folder");
    if (!fs::is_directory(path))
        return {path};
    const std::vector<fs::path> files = io::files_in(path, content);
    return {files.begin(), files.end()};
}

} // namespace

PairList::Frames::Frames(const std::string& path, bool may_be_clip)
    : files(may_be_clip ? files_at(path) : std::vector{path}) {
    if (!may_be_clip || !fs::is_regular_file(path))
        return;
    video_.emplace(path);
    if (!video_->frame_count()) {
        constexpr std::size_t past_any_end = 1'000'000'000;
        video_->seek(past_any_end);
        video_->next();
    }
    if (count() == 1)
        video_.reset();
}

std::optional<io::Frame> PairList::Frames::at(std::size_t number) {
    if (!video_) {
        const std::string& file = files.at(number);
        const auto decode = [file] { return io::read_picture(file); };
        return io::Frame{file, decode};
    }
    if (!last_ || last_->first != number) {
        video_->seek(number);
        const std::optional<io::Frame> frame = video_->next();
        if (!frame)
            return std::nullopt;
        last_ = {number, *frame};
    }
    return last_->second;
}

PairList::PairList(std::vector<Frames> sides, io::Content content, const std::string& truth,
                   std::optional<float> truth_scale)
    : sides_(std::move(sides)), content_(content), truth_scale_(truth_scale) {
    const Frames& first = sides_.front();
    const Frames& second = sides_.back();
    if (first.is_video() != second.is_video())
        refuse("the two sides must both be videos, or both be pictures");
    require_partners({first.files.begin(), first.files.end()}, {second.files.begin(), second.files.end()});
    if (!first.is_video() && first.count() != second.count())
        refuse("the two sides differ in their number of pictures: ", first.count(), " and ", second.count());
    if (size() == 0)
        refuse(first.files[0], ": flow needs two pictures, a video, or a folder with two or more");
    if (truth.empty())
        return;
    truths_ = files_at(truth, content);
    if (truths_.size() != size())
        refuse("--truth needs one file for each pair: ", size(), ", not ", truths_.size());
}

PairList PairList::for_flow(const std::string& first, const std::string& second, const std::string& truth) {
    std::vector<Frames> sides;
    sides.emplace_back(first, second.empty());
    if (!second.empty())
        sides.emplace_back(second, false);
    return {std::move(sides), io::Content::flow, truth, std::nullopt};
}

PairList PairList::for_stereo(const std::string& left, const std::string& right, const std::string& truth,
                              std::optional<float> truth_scale) {
    std::vector<Frames> sides;
    sides.emplace_back(left);
    sides.emplace_back(right);
    return {std::move(sides), io::Content::disparity, truth, truth_scale};
}

std::size_t PairList::size() const {
    return sides_.size() == 1 ? std::max<std::size_t>(sides_[0].count(), 1) - 1
                              : std::min(sides_[0].count(), sides_[1].count());
}

std::optional<Pair> PairList::load(std::size_t index) {
    Pair pair;
    std::vector<Image> images;
    for (std::size_t side = 0; side < 2; ++side) {
        Frames& frames = sides_[side % sides_.size()];
        const std::optional<io::Frame> frame = frames.at(sides_.size() == 1 ? index + side : index);
        if (!frame)
            return std::nullopt;
        const auto image = std::make_shared<const Image>(frame->decode());
        images.push_back(*image);
        pair.stored.push_back(
            {frames.is_video() ? frame->load() : io::LoadedFrame{view_of(*image), image}, frame->name});
        if (!frames.is_video() || side < sides_.size())
            pair.sources.push_back(frames.is_video() ? frames.files[0] : frame->name);
    }
    if (sides_[0].is_video())
        pair.frame = index;
    const std::string& first_path = pair.stored[0].name;
    require_same_size(first_path, images[0].size(), pair.stored[1].name, images[1].size());
    pair.first = std::move(images[0]);
    pair.second = std::move(images[1]);
    io::match_levels(pair.first, pair.second);
    if (index < truths_.size()) {
        const std::string& truth = truths_[index];
        pair.truth =
            content_ == io::Content::flow ? io::read_flow(truth) : io::read_disparity(truth, truth_scale_);
        require_same_size(truth, pair.truth.size(), first_path, pair.first.size());
    }
    return pair;
}

std::vector<File> PairList::files() const {
    std::vector<File> all;
    for (const Frames& side : sides_)
        for (const std::string& file : side.files)
            all.push_back({&side == sides_.data() ? "A" : "B", file});
    for (const std::string& file : truths_)
        all.push_back({"--truth", file});
    return all;
}

} // namespace parallax::tools
