#include "cli/provenance.hpp"

#include "cli/report.hpp"
#include "common/text.hpp"
#include "os/metadata.hpp"

#include <algorithm>
#include <array>
#include <fstream>
#include <mutex>
#include <set>

namespace parallax::tools {
namespace {

constexpr const char* attribute = "parallax.settings";
// Then a line for each flag, with its value.
constexpr std::string_view first_line = "1\n";

constexpr std::array<std::string_view, 11> indifferent_flags{
    "--frames", "--skip-existing", "--each", "--shard",    "--device",   "--core-only",
    "--timing", "--save-options",  "--json", "--left-map", "--right-map"};

/// In place of a flag's value, it begins the digest of an input.
constexpr std::string_view digest_mark = "digest ";

/// 64 bits of FNV-1a.
class Digest {
public:
    Digest& add(std::span<const std::byte> bytes) {
        for (const std::byte byte : bytes)
            value_ = (value_ ^ std::to_integer<std::uint64_t>(byte)) * 0x100000001b3;
        return *this;
    }

    /// A pipe is left for its reader.
    void add_file(const std::filesystem::path& path) {
        if (std::error_code error; !std::filesystem::is_regular_file(path, error))
            return;
        std::ifstream file(path, std::ios::binary);
        for (std::vector<char> block(1 << 16); file;)
            add(std::as_bytes(std::span(block).first(file.read(block.data(), std::ssize(block)).gcount())));
    }

    std::string text() const { return join(digest_mark, std::hex, value_); }

private:
    std::uint64_t value_ = 0xcbf29ce484222325;
};

/// Of a frame as a ClipReader loads it, with no gaps between its rows or planes.
std::span<const std::byte> bytes_in(const FrameView& frame) {
    const Size size = frame.size;
    std::size_t samples = size.area();
    if (frame.layout != PixelLayout::yuv)
        samples *= frame.layout == PixelLayout::grey ? 1 : frame.layout == PixelLayout::rgb ? 3 : 4;
    else if (const Size shared = frame.yuv.subsampling; shared != Size())
        samples +=
            2 * Size{(size.width - 1) / shared.width + 1, (size.height - 1) / shared.height + 1}.area();
    return {static_cast<const std::byte*>(frame.data), samples * bytes_of(frame.format)};
}

} // namespace

Provenance::Provenance(const Arguments& arguments, const Job& job) {
    for (const std::string& flag : arguments.flags())
        if (flag.starts_with("--") && std::ranges::count(indifferent_flags, flag) == 0 && !job.writes(flag))
            set(flag, arguments.text(flag));
    std::map<std::string, std::vector<std::string>> inputs;
    for (const File& input : job.other_inputs)
        if (input)
            inputs[input.flag].push_back(input.path);
    for (const auto& [flag, files] : inputs) {
        // A flow for each frame is too much to read.
        Digest digest;
        for (const std::size_t i : std::set{std::size_t{0}, files.size() / 2, files.size() - 1})
            digest.add_file(files[i]);
        set(flag, digest.text());
    }
}

void Provenance::include_sources(const std::vector<File>& sources, const FoundFrames& first_frames) try {
    for (std::size_t i = 0; i < sources.size(); ++i)
        set(sources[i].flag, Digest().add(bytes_in(first_frames[i].load().view)).text());
} catch (const Error&) {
    // A damaged frame is reported when it is needed, and --frames may pass it by.
    return;
}

void Provenance::set(const std::string& flag, const std::string& text) {
    if (text.empty())
        flags_.erase(flag);
    else
        std::ranges::replace(flags_[flag] = text, '\n', ' ');
}

Settings Provenance::settings_for(const Output& output) const {
    Settings flags = flags_;
    const auto keep_if = [&](bool applies, std::initializer_list<const char*> group) {
        for (const char* flag : group)
            if (!applies)
                flags.erase(flag);
    };
    keep_if(output.is_in_colours(), {"--colour-motion", "--colours", "--colour-range"});
    keep_if(output.is_compressed_video(), {"--codec", "--quality"});
    keep_if(output.component.has_value(), {"--bound"});
    keep_if(output.content == io::Content::disparity, {"--scale"});
    keep_if(output.content == io::Content::cloud, {"--cloud-confidence"});
    return flags;
}

void Provenance::record(const Output& output) const {
    const std::string& file = output.path;
    std::string text(first_line);
    for (const auto& [flag, value] : settings_for(output))
        text += join(flag, ' ', value, '\n');
    os::set_attribute(file, attribute, text);
}

void Provenance::require_of(const Output& output) const {
    const std::string& file = output.path;
    const std::optional<std::string> stored = os::attribute_of(file, attribute);
    if (static std::once_flag once; !stored)
        std::call_once(once, print_warning,
                       file + ": this file system cannot keep the settings that a file was made with, "
                              "so --skip-existing takes them to be the same");
    const std::string text = stored.value_or("");
    if (!text.starts_with(first_line))
        return;
    Settings earlier;
    std::istringstream lines(text.substr(first_line.size()));
    for (std::string flag; std::getline(lines, flag, ' ');)
        std::getline(lines, earlier[flag]);

    const auto spell = [](const Settings& flags, const std::string& flag) {
        const auto found = flags.find(flag);
        return found == flags.end() ? "no " + flag
               : found->second == "true" || found->second.starts_with(digest_mark)
                   ? flag
                   : join(flag, ' ', found->second);
    };
    constexpr const char* advice = "; leave out --skip-existing, or write elsewhere";
    const Settings present = settings_for(output);
    // A source, whose flag has no dashes, goes unrecorded if its first frame is damaged.
    for (const Settings& flags : {earlier, present})
        for (const auto& [flag, value] : flags)
            if (flag.starts_with("--") && spell(earlier, flag) != spell(present, flag))
                refuse(file, " was made with ", spell(earlier, flag), ", and this job has ",
                       spell(present, flag), advice);
    for (const auto& [flag, value] : present)
        if (earlier.contains(flag) && earlier.at(flag) != value)
            refuse(file, " was made from other contents of ", flag, advice);
}

} // namespace parallax::tools
