// OpenEXR: plates, and motion vectors as compositors have them, with y pointing up.
#include "io/codecs.hpp"
#include "io/samples.hpp"

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputFile.h>
#include <ImfOutputFile.h>
#include <ImfStdIO.h>

#include <vector>

namespace parallax::io {
namespace {

using Names = std::vector<std::string>;

/// The library's streams would need a copy of the file.
class MemoryStream final : public Imf::IStream {
public:
    explicit MemoryStream(std::string_view bytes) : IStream("EXR"), bytes_(bytes) {}

    bool read(char* target, int count) override {
        require_bytes(bytes_.size(), std::min(position_, bytes_.size()) + count);
        position_ += bytes_.copy(target, count, position_);
        return position_ < bytes_.size();
    }
    std::uint64_t tellg() override { return position_; }
    void seekg(std::uint64_t position) override { position_ = position; }

private:
    std::string_view bytes_;
    std::size_t position_ = 0;
};

Size size_of(const Imath::Box2i& window) {
    return checked_size(std::int64_t{window.max.x} - window.min.x + 1,
                        std::int64_t{window.max.y} - window.min.y + 1);
}

/// Opening a file allocates by its header, so that is read alone first.
Imf::Header checked_header(std::string_view bytes) {
    require_bytes(bytes.size(), 8);
    MemoryStream stream(bytes);
    stream.seekg(8);
    int version = load<std::int32_t>(bytes, 4);
    Imf::Header header;
    header.readFrom(stream, version);
    size_of(header.displayWindow());
    size_of(header.dataWindow());
    if (header.hasTileDescription())
        checked_size(header.tileDescription().xSize, header.tileDescription().ySize);
    return header;
}

struct Selection {
    Names channels;
    /// For flow: what turns the first two into u and v. A third marks the pixels that are known.
    std::array<float, 2> signs{};
};

class Channels {
public:
    explicit Channels(const Imf::Header& header) {
        for (auto channel = header.channels().begin(); channel != header.channels().end(); ++channel)
            all_.emplace_back(channel.name());
    }

    Selection for_picture(bool alpha) const {
        // Blender names the picture among its passes so.
        Names found = in_layer("", {"R", "G", "B"});
        if (found.empty())
            found = in_layer("Combined.", {"R", "G", "B"});
        if (found.empty() && !in_layer("", {"RY"}).empty())
            malformed("it holds luminance and chroma; save it as RGB");
        if (found.empty())
            found = all_.size() == 1 ? all_ : in_layer("", {"Y"});
        if (found.empty())
            refuse_channels("R, G and B, or Y");
        const std::string opacity = found[0].substr(0, found[0].size() - 1) + 'A';
        if (alpha && all_.size() > 1 && std::ranges::count(all_, opacity) > 0) {
            found.resize(3, found[0]);
            found.push_back(opacity);
        }
        return {found};
    }

    Selection for_data() const {
        if (all_.size() == 1)
            return {all_};
        if (const Names nuke = in_layer("forward.", {"u", "v"}); !nuke.empty())
            return {nuke, {1, -1}};
        // Blender's second vector points from the next frame to this one.
        if (const Names blender = in_layer("Vector.", {"Z", "W"}); !blender.empty())
            return {blender, {-1, 1}};
        for (const Names& names : {Names{"R", "G", "A"}, Names{"R", "G"}})
            if (!in_layer("", names).empty())
                return {names, {1, -1}};
        refuse_channels("forward.u and forward.v, a Vector pass, or R and G");
    }

private:
    /// The full names, or none unless all are there. A layer's name may have others before it.
    Names in_layer(const std::string& layer, Names names) const {
        const auto first = std::ranges::find_if(all_, [&](const std::string& name) {
            return name == layer + names[0] || (!layer.empty() && name.ends_with('.' + layer + names[0]));
        });
        if (first == all_.end())
            return {};
        const std::string prefix = first->substr(0, first->size() - names[0].size());
        for (std::string& name : names)
            if (std::ranges::count(all_, name.insert(0, prefix)) == 0)
                return {};
        return names;
    }

    [[noreturn]] void refuse_channels(std::string_view needed) const {
        std::string list;
        for (const std::string& name : std::span(all_).first(std::min<std::size_t>(all_.size(), 12)))
            list += (list.empty() ? "" : ", ") + name;
        malformed("it needs the channels ", needed, ", but has ", list, all_.size() > 12 ? " and more" : "");
    }

    Names all_;
};

Imf::FrameBuffer buffer_of(const Image& image, const Names& channels, const Imath::Box2i& window) {
    Imf::FrameBuffer buffer;
    for (std::size_t i = 0; i < channels.size(); ++i)
        buffer.insert(channels[i], Imf::Slice::Make(Imf::FLOAT, &image.samples<float>()[i], window,
                                                    channels.size() * sizeof(float), row_bytes(image)));
    return buffer;
}

/// The display window is the picture. The data may reach beyond it, or leave some of it black.
Image framed(Image stored, const Imath::Box2i& data, const Imath::Box2i& display) {
    if (data == display)
        return stored;
    Image picture(size_of(display), stored.channels(), SampleType::f32);
    const int left = std::max(data.min.x, display.min.x);
    const int right = std::min(data.max.x, display.max.x);
    for (int y = std::max(data.min.y, display.min.y); y <= std::min(data.max.y, display.max.y); ++y)
        if (left <= right)
            std::copy_n(&stored.at<float>(left - data.min.x, y - data.min.y),
                        (right - left + 1) * stored.channels(),
                        &picture.at<float>(left - display.min.x, y - display.min.y));
    return picture;
}

Image flow_from(const Image& vectors, std::array<float, 2> signs) {
    Image flow(vectors.size(), 2, SampleType::f32);
    const std::span target = flow.samples<float>();
    for (std::size_t i = 0; i < target.size(); ++i) {
        const std::span pixel = vectors.samples<float>().subspan(i / 2 * vectors.channels());
        target[i] = vectors.channels() == 3 && pixel[2] == 0 ? unknown : signs.at(i % 2) * pixel[i % 2];
    }
    return flow;
}

} // namespace

Decoded decode_exr(std::string_view bytes, Purpose purpose) try {
    const Imf::Header header = checked_header(bytes);
    const Channels channels(header);
    const auto [names, signs] = purpose == Purpose::data
                                    ? channels.for_data()
                                    : channels.for_picture(purpose == Purpose::picture_with_alpha);
    MemoryStream stream(bytes);
    Imf::InputFile file(stream);
    if (!file.isComplete())
        malformed("it is truncated");
    const Imath::Box2i& window = header.dataWindow();
    Image image(size_of(window), static_cast<int>(names.size()), SampleType::f32);
    file.setFrameBuffer(buffer_of(image, names, window));
    file.readPixels(window.min.y, window.max.y);
    // Grey with alpha has one channel for three, and only its last slice was filled.
    const std::span samples = image.samples<float>();
    for (std::size_t i = 0; names.size() == 4 && names[0] == names[2] && i < samples.size(); i += 4)
        samples[i] = samples[i + 1] = samples[i + 2];
    image = framed(std::move(image), window, header.displayWindow());
    return {signs[0] == 0 ? std::move(image) : flow_from(image, signs)};
} catch (const std::exception& error) {
    std::string message = error.what();
    std::ranges::replace_if(
        message, [](unsigned char letter) { return letter < ' '; }, ' ');
    malformed(message);
}

std::string encode_exr(const Image& picture) {
    Names names{"R", "G", "B", "A"};
    names.resize(picture.channels());
    if (picture.channels() == 1)
        names = {"Y"};
    Imf::Header header(picture.width(), picture.height());
    for (const std::string& name : names)
        header.channels().insert(name, Imf::Channel(Imf::FLOAT));
    Imf::StdOSStream stream;
    {
        Imf::OutputFile file(stream, header);
        file.setFrameBuffer(buffer_of(picture, names, header.dataWindow()));
        file.writePixels(picture.height());
    }
    return stream.str();
}

std::string encode_exr_flow(const Image& flow) {
    Image vectors(flow.size(), 4, SampleType::f32);
    const std::span source = flow.samples<float>();
    for (std::size_t i = 0; i < flow.size().area(); ++i)
        if (is_known(source[2 * i]) && is_known(source[2 * i + 1]))
            std::ranges::copy(std::array{source[2 * i], -source[2 * i + 1], 0.0F, 1.0F},
                              &vectors.samples<float>()[4 * i]);
    return encode_exr(vectors);
}

} // namespace parallax::io
