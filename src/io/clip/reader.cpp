#include <parallax/clip.hpp>

#include "core/samples.hpp"
#include "io/clip/kind.hpp"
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
        const fs::path& path = files[position];
        return picture_frame(path.string(), [path, read = read_] { return read(path); });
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
    const Kind kind = kind_of(source);
    if (kind == Kind::folder)
        return std::make_unique<PictureFiles>(list_folder(source, Content::picture), colour);
    if (kind == Kind::pattern)
        return std::make_unique<PictureFiles>(list_pattern(source), colour);
    if (std::error_code error; kind == Kind::missing && !fs::exists(fs::status(source, error)))
        fail_file(source, "cannot read: ", reason_for(error), pattern_hint(source));
    const std::string_view format = format_name(head_of(source));
    if (format == "TIFF")
        return open_pages(source, colour);
    if (kind == Kind::picture)
        return std::make_unique<PictureFiles>(Listing{{source}}, colour);
    if (kind == Kind::animation && format == "WebP")
        fail_file(source,
                  "only the first frame of an animated WebP can be read; save the frames as pictures");
    return open_video(source, colour, rotation);
}

/// A sentence if the file's white is not that of its sample type; else empty.
std::string rescaling_of(const fs::path& file) {
    if (const std::string_view format = format_name(head_of(file));
        format != "TIFF" && format != "PGM" && format != "PPM")
        return {};
    const Decoded stored = decode_file(file, Purpose::picture, "an image");
    const auto white = static_cast<int>(nominal_white(stored.image.type()));
    if (stored.white == 0 || stored.white == white)
        return {};
    return concat("the samples, which count to ", stored.white, ", are scaled to count to ", white);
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
    if (std::string rescaling = rescaling_of(source.files.front()); !rescaling.empty())
        losses.push_back(std::move(rescaling));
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
