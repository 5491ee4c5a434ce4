#include "cli/clip_input.hpp"

#include "cli/report.hpp"
#include "common/text.hpp"

#include <algorithm>

namespace parallax::tools {
namespace {

using Views = std::vector<SharedImage>;

SharedImage shared(Image image) {
    return std::make_shared<const Image>(std::move(image));
}

void require_equal_sizes(const Image& first, const std::string& first_name, const Image& second,
                         const std::string& second_name) {
    if (first.size() != second.size())
        refuse("the frames differ in size: ", first_name, " is ", first.size(), " and ", second_name, " is ",
               second.size());
}

Views decode_views(const std::vector<io::Frame>& frames, Pairing pairing) {
    Image first = frames[0].decode();
    if (pairing != Pairing::left_and_right)
        return {shared(std::move(first))};
    auto [left, right] = frames.size() == 1 ? split_views(first, frames[0].name)
                                            : std::pair(std::move(first), frames[1].decode());
    require_equal_sizes(left, frames.front().name, right, frames.back().name);
    io::match_levels(left, right);
    return {shared(std::move(left)), shared(std::move(right))};
}

/// On copies, because each frame is in two pairs.
void match_copies(Unit& unit) {
    if (unit.first->type() == SampleType::u8 && unit.second->type() == SampleType::u8)
        return;
    Image first = *unit.first;
    Image second = *unit.second;
    io::match_levels(first, second);
    unit.first = shared(std::move(first));
    unit.second = shared(std::move(second));
}

} // namespace

std::pair<Image, Image> split_views(const Image& picture, const std::string& name) {
    if (picture.width() % 2 != 0)
        refuse(name, " is ", picture.size(), ", and an odd width cannot hold two views side by side");
    const Image half({picture.width() / 2, picture.height()}, picture.channels(), picture.type());
    std::pair views{half, half};
    const std::size_t row = half.bytes().size() / half.height();
    for (std::size_t at = 0; at < half.bytes().size(); at += row) {
        std::copy_n(&picture.bytes()[2 * at], row, &views.first.bytes()[at]);
        std::copy_n(&picture.bytes()[2 * at + row], row, &views.second.bytes()[at]);
    }
    return views;
}

ClipInput::ClipInput(const Arguments& arguments, const std::vector<std::string>& sources, Pairing pairing,
                     io::ClipReader::Colour colour)
    : pairing_(pairing) {
    if (std::ranges::count_if(sources,
                              [&](const std::string& source) { return arguments.text(source) == "-"; }) > 1)
        refuse("standard input can be only one of the clips");
    for (const std::string& source : sources)
        readers_.emplace_back(arguments.text(source), colour);
    if (const io::ClipReader& left = readers_.front(), &right = readers_.back();
        left.frame_count_is_exact() && right.frame_count_is_exact() &&
        left.frame_count() != right.frame_count())
        refuse("the clips differ in length: ", arguments.text(sources.front()), " has ",
               left.frame_count().value_or(0), " frames and ", arguments.text(sources.back()), " has ",
               right.frame_count().value_or(0));
    if (!advance_to(0, {}))
        refuse(arguments.text(sources[0]),
               moments_.empty() ? " has no frames" : " is a single frame; give a second one, or a clip");
}

std::optional<std::size_t> ClipInput::unit_count() const {
    const std::optional<std::size_t> frames = readers_.front().frame_count();
    return frames && pairing_ != Pairing::left_and_right ? std::max<std::size_t>(*frames, 1) - 1 : frames;
}

std::vector<std::filesystem::path> ClipInput::files() const {
    std::vector<std::filesystem::path> all;
    for (const io::ClipReader& reader : readers_)
        all.insert(all.end(), reader.files().begin(), reader.files().end());
    return all;
}

void ClipInput::warn_of_damage() const {
    for (const io::ClipReader& reader : readers_)
        if (!reader.damage().empty())
            print_warning(reader.damage());
}

bool ClipInput::read_moment(const std::stop_token& stop) {
    Moment moment;
    for (io::ClipReader& reader : readers_)
        if (std::optional<io::Frame> frame = reading.time([&] { return reader.next(stop); }))
            moment.frames.push_back(std::move(*frame));
    if (moment.frames.empty() || stop.stop_requested())
        return false;
    if (moment.frames.size() < readers_.size())
        refuse("the clips differ in length: ", moment.frames[0].name, " has no partner");
    moments_.push_back(std::move(moment));
    return true;
}

bool ClipInput::advance_to(std::size_t index, const std::stop_token& stop) {
    const std::size_t margin = pairing_ == Pairing::consecutive_in_context ? 1 : 0;
    const std::size_t last_needed = index + (pairing_ == Pairing::left_and_right ? 0 : 1);
    current_ = index;
    while (!ended_ && oldest_ + moments_.size() <= last_needed + margin) {
        ended_ = !read_moment(stop);
        for (; !moments_.empty() && oldest_ + margin < index; ++oldest_)
            moments_.pop_front();
    }
    return oldest_ + moments_.size() > last_needed && !stop.stop_requested();
}

std::future<Unit> ClipInput::take() {
    for (Moment& moment : moments_)
        if (!moment.views.valid())
            moment.views = std::async(std::launch::async, [this, frames = moment.frames] {
                return decoding.time([&] { return decode_views(frames, pairing_); });
            });
    return std::async(
        std::launch::async, [this, moments = moments_, index = current_, at = current_ - oldest_] {
            const auto view = [&](std::size_t place) {
                return place < moments.size() ? moments[place].views.get()[0] : nullptr;
            };
            if (pairing_ == Pairing::left_and_right)
                return Unit{index, view(at), moments[at].views.get()[1]};
            for (std::size_t place = 0; place < moments.size(); ++place)
                require_equal_sizes(*view(0), moments[0].frames[0].name, *view(place),
                                    moments[place].frames[0].name);
            Unit unit{index, view(at), view(at + 1), at > 0 ? view(at - 1) : nullptr, view(at + 2)};
            if (pairing_ == Pairing::consecutive)
                decoding.time([&] { match_copies(unit); });
            return unit;
        });
}

} // namespace parallax::tools
