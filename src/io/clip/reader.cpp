#include <parallax/clip.hpp>

#include "io/clip/names.hpp"
#include "io/clip/source.hpp"
#include "io/clip/y4m.hpp"
#include "io/codecs.hpp"

namespace parallax::io {
namespace {

namespace fs = std::filesystem;

class PictureFiles : public Source {
public:
    PictureFiles(Listing listing, ClipReader::Colour colour)
        : read_(colour == ClipReader::Colour::with_alpha ? read_picture_with_alpha : read_picture) {
        files = std::move(listing.files);
        doubt = std::move(listing.doubt);
        frame_count = files.size();
        frame_count_is_exact = true;
    }

    std::optional<Frame> next(const std::stop_token&) override {
        if (position >= files.size())
            return std::nullopt;
        const double time = even_time(position);
        const fs::path& path = files[position++];
        const auto load = [path, read = read_] {
            const auto picture = std::make_shared<const Image>(read(path));
            return LoadedFrame{view_of(*picture), picture};
        };
        return Frame{path.string(), [path, read = read_] { return read(path); }, load, time, even_time(1)};
    }

    void seek(std::size_t number) override { position = number; }

private:
    Image (*read_)(const fs::path&);
};

std::unique_ptr<Source> open_video(const fs::path& path, ClipReader::Colour colour,
                                   ClipReader::Rotation rotation) {
    auto input = std::make_shared<ByteStream>(path);
    const std::string_view head = input->peek(y4m_signature.size());
    if (head.empty())
        fail_file(input->name(), "there are no frames in it");
    std::unique_ptr<Source> video = y4m_signature.starts_with(head)
                                        ? open_y4m(std::move(input), colour)
                                        : open_with_ffmpeg(path, std::move(input), colour, rotation);
    video->files = {path == "-" ? "/dev/stdin" : path};
    return video;
}

std::unique_ptr<Source> open_source(const fs::path& source, ClipReader::Colour colour,
                                    ClipReader::Rotation rotation) {
    std::error_code error;
    const fs::file_status status = fs::status(source, error);
    if (source == "-" || fs::is_fifo(status))
        return open_video(source, colour, rotation);
    if (fs::is_directory(status))
        return std::make_unique<PictureFiles>(list_folder(source, Content::picture), colour);
    if (!fs::exists(status) && numbered(source, 0))
        return std::make_unique<PictureFiles>(Listing{files_of_pattern(source)}, colour);
    if (error)
        fail_file(source, "cannot read: ", reason_for(error), pattern_hint(source));
    const std::string_view kind = format_name(head_of(source));
    if (kind == "TIFF")
        return open_pages(source, colour);
    if (!kind.empty() && kind != "GIF" && !is_motion_jpeg(source))
        return std::make_unique<PictureFiles>(Listing{{source}}, colour);
    return open_video(source, colour, rotation);
}

} // namespace

std::shared_ptr<char> frame_memory(const ClipReader::Allocator& allocator, std::size_t bytes) {
    if (allocator)
        return std::reinterpret_pointer_cast<char>(allocator(bytes));
    return {static_cast<char*>(operator new(bytes)), [](char* memory) { operator delete(memory); }};
}

void refuse_interlaced(const std::string& name) {
    fail_file(name,
              "it is interlaced, so each frame mixes two moments; deinterlace it first, as with ffmpeg's "
              "-vf bwdif, or with -vf setfield=prog if only its label is wrong");
}

ClipReader::ClipReader(const fs::path& source, Colour colour, Rotation rotation)
    : state_(std::make_unique<State>(State{open_source(source, colour, rotation)})) {}
ClipReader::ClipReader(ClipReader&&) noexcept = default;
ClipReader& ClipReader::operator=(ClipReader&&) noexcept = default;
ClipReader::~ClipReader() = default;

ClipReader::State& ClipReader::state() const {
    if (!state_)
        refuse("this ClipReader has been moved from");
    return *state_;
}

const VideoFormat& ClipReader::format() const {
    return state().source->format;
}

std::optional<std::size_t> ClipReader::frame_count() const {
    return state().source->frame_count;
}

bool ClipReader::frame_count_is_exact() const {
    return state().source->frame_count_is_exact;
}

const std::vector<fs::path>& ClipReader::files() const {
    return state().source->files;
}

std::string ClipReader::doubt() const {
    return state().source->doubt;
}

std::vector<std::string> ClipReader::losses_in_pictures() const {
    const Source& source = *state().source;
    std::vector<std::string> losses = source.left_out;
    for (const std::string& stream : source.soundtrack.streams)
        losses.push_back(stream + " is left out, as pictures cannot hold it");
    if (is_hdr(source.format))
        losses.emplace_back(
            "the pictures have the video's HDR code values, which are not linear, without its colour tags");
    return losses;
}

void ClipReader::set_allocator(Allocator allocator) {
    state().source->allocator = std::move(allocator);
}

std::optional<Frame> ClipReader::next(const std::stop_token& stop) {
    return state().source->next(stop);
}

void ClipReader::seek(std::size_t number) {
    state().source->seek(number);
}

std::string ClipReader::damage() const {
    return state().source->damage;
}

} // namespace parallax::io
