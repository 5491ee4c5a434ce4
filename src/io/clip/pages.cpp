// A TIFF of many pages as a clip.
#include "core/samples.hpp"
#include "io/clip/source.hpp"
#include "io/codecs.hpp"

namespace parallax::io {
namespace {

namespace fs = std::filesystem;

/// Puts the name and the verb before the message of what `work` throws.
auto naming(const fs::path& name, std::string_view verb, const auto& work) try {
    return work();
} catch (const Error& error) {
    fail_file(name, "cannot ", verb, ": ", error.what());
}

class Pages : public Source {
public:
    Pages(const fs::path& path, Purpose purpose)
        : pages_(naming(path, "read this TIFF file", [&] { return tiff_pages(path); })), purpose_(purpose) {
        if (const std::string obstacle = tiff_obstacle(path, pages_.size()); !obstacle.empty())
            fail_file(path, obstacle);
        files = {path};
        frame_count = pages_.size();
        frame_count_is_exact = true;
    }

    std::optional<Frame> next(const std::stop_token&) override {
        if (position >= pages_.size())
            return std::nullopt;
        const std::string name = concat("frame ", position, " of ", files[0].string());
        const auto decode = [name, path = files[0], page = pages_[position], purpose = purpose_] {
            const InputFile file(path);
            return as_picture(
                naming(name, "read this page", [&] { return decode_tiff_page(file.bytes(), page, purpose); }),
                name);
        };
        return picture_frame(name, decode);
    }

    void seek(std::size_t number) override { position = number; }

private:
    std::vector<std::uint64_t> pages_;
    Purpose purpose_;
};

} // namespace

std::unique_ptr<Source> open_pages(const fs::path& path, ClipReader::Colour colour) {
    return std::make_unique<Pages>(
        path, colour == ClipReader::Colour::with_alpha ? Purpose::picture_with_alpha : Purpose::picture);
}

struct PageWriter::State {
    State(const fs::path& name, std::optional<std::size_t> pages)
        : path(name), most_pages(pages), file(name) {}

    fs::path path;
    std::optional<std::size_t> most_pages;
    OutputFile file;
    std::function<void(const Image&)> append;
};

PageWriter::PageWriter(const fs::path& path, std::optional<std::size_t> most_pages)
    : state_(std::make_unique<State>(path, most_pages)) {}
PageWriter::PageWriter(PageWriter&&) noexcept = default;
PageWriter& PageWriter::operator=(PageWriter&&) noexcept = default;
PageWriter::~PageWriter() = default;

void PageWriter::write(const Image& picture) {
    if (!state_)
        refuse("this PageWriter has finished, or been moved from");
    require_picture(picture, "a page");
    State& self = *state_;
    // With room for the pages' tags, and for a count that was an estimate.
    constexpr double most_plain_bytes = 3.5e9;
    const double bytes =
        static_cast<double>(picture.bytes().size()) * static_cast<double>(self.most_pages.value_or(SIZE_MAX));
    naming(self.path, "write", [&] {
        if (!self.append)
            self.append = start_tiff_pages(self.file.file(), bytes > most_plain_bytes);
        self.append(picture);
    });
}

void PageWriter::finish() {
    const std::unique_ptr<State> state = std::move(state_);
    if (!state || !state->append)
        refuse("pages can be finished only once, and only if there is one");
    state->append = nullptr;
    state->file.commit();
}

} // namespace parallax::io
