#include "io/clip/ffmpeg.hpp"

#include "io/clip/process.hpp"

#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <map>

namespace parallax::io {
namespace {

// ffmpeg's names for the code points of H.273; the gaps are reserved.
constexpr std::array<std::string_view, 13> primaries_names{
    "",          "bt709", "unknown", "",         "bt470m",   "bt470bg", "smpte170m",
    "smpte240m", "film",  "bt2020",  "smpte428", "smpte431", "smpte432"};
constexpr std::array<std::string_view, 19> transfer_names{
    "",          "bt709",     "unknown",   "",         "bt470m",       "bt470bg", "smpte170m",
    "smpte240m", "linear",    "log100",    "log316",   "iec61966-2-4", "bt1361e", "iec61966-2-1",
    "bt2020-10", "bt2020-12", "smpte2084", "smpte428", "arib-std-b67"};
constexpr int unstated_code = 2;

int code_of(std::span<const std::string_view> names, std::string_view name) {
    const auto found = std::ranges::find(names, name);
    return name.empty() || found == names.end() ? unstated_code : static_cast<int>(found - names.begin());
}

std::string_view name_of(std::span<const std::string_view> names, int code) {
    if (code < 0 || code >= std::ssize(names) || names[code].empty())
        refuse("a video's primaries and transfer must be code points of H.273 that ffmpeg knows, not ", code);
    return names[code];
}

using Words = std::vector<std::string>;

/// So that no name is taken for an option or a protocol, and no playlist can reach beyond local files.
Words reading(Words words, const std::filesystem::path& video, const Words& rest) {
    words.insert(words.end(), {"-v", "error", "-protocol_whitelist", "file", "-i",
                               "file:" + std::filesystem::absolute(video).string()});
    words.insert(words.end(), rest.begin(), rest.end());
    return words;
}

/// Of "25" or "30000/1001"; 0 for "N/A".
double probed_number(const std::string& text) {
    std::istringstream stream(text);
    stream.imbue(std::locale::classic());
    double numerator = 0;
    double denominator = 0;
    char slash = 0;
    stream >> numerator >> slash >> denominator;
    return denominator > 0 ? numerator / denominator : numerator;
}

} // namespace

void require_ffmpeg(const std::filesystem::path& video) {
    if (!is_installed("ffmpeg"))
        fail_file(video, "this needs the ffmpeg program, which is not on the PATH; install it (apt install "
                         "ffmpeg), or use .y4m or numbered pictures");
}

std::string_view container_of(const std::filesystem::path& path) {
    constexpr std::array<std::pair<std::string_view, std::string_view>, 5> containers{
        {{".mp4", "mp4"}, {".mkv", "matroska"}, {".mov", "mov"}, {".avi", "avi"}, {".webm", "webm"}}};
    for (const auto& [extension, container] : containers)
        if (extension == extension_of(path))
            return container;
    return {};
}

Words decoder_command(const std::filesystem::path& video, const VideoFacts& facts) {
    // An input rate replaces the timestamps, so no frame is dropped or repeated. The option that says so
    // directly has no spelling that both old and new versions take.
    Words start{"ffmpeg", "-nostdin"};
    if (!facts.frame_rate.empty())
        start.insert(start.end(), {"-r", facts.frame_rate});
    // The nearest sampling that YUV4MPEG has.
    const std::string samplings = "format=yuv420p|yuv422p|yuv444p|yuvj420p|yuvj422p|yuvj444p|gray|"
                                  "yuv420p10le|yuv422p10le|yuv444p10le|yuv444p16le|gray16le";
    return reading(start, video,
                   {"-map", "0:v:0", "-vf", samplings, "-strict", "-1", "-f", "yuv4mpegpipe", "pipe:1"});
}

Words encoder_command(const std::filesystem::path& video, const VideoFormat& format) {
    constexpr std::array matrices{"unknown", "smpte170m", "bt709", "bt2020nc"};
    const std::string container(container_of(video));
    // The filter only labels the frames, where the options of the same names can make ffmpeg convert them.
    const std::string labels =
        concat("setparams=colorspace=", matrices.at(static_cast<std::size_t>(format.matrix)),
               ":color_primaries=", name_of(primaries_names, format.primaries),
               ":color_trc=", name_of(transfer_names, format.transfer));
    // The encoders' default qualities are for delivery, and would blur what is made here.
    const bool mpeg4 = container == "avi";
    return {"ffmpeg",
            "-v",
            "error",
            "-nostdin",
            "-f",
            "yuv4mpegpipe",
            "-i",
            "pipe:0",
            mpeg4 ? "-q:v" : "-crf",
            mpeg4 ? "2" : "16",
            "-vf",
            labels,
            "-f",
            container,
            "-y",
            "file:/dev/fd/3"};
}

VideoFacts probe_video(const std::filesystem::path& video) {
    if (!is_installed("ffprobe"))
        return {};
    const std::string wanted = "stream=nb_frames,avg_frame_rate,r_frame_rate,color_space,color_primaries,"
                               "color_transfer:format=duration";
    const Process probe(reading({"ffprobe"}, video,
                                {"-select_streams", "v:0", "-show_entries", wanted, "-of", "default=nw=1"}));
    std::string text(4096, '\0');
    text.resize(std::max<ssize_t>(recv(probe.channel(), text.data(), text.size(), MSG_WAITALL), 0));
    std::map<std::string, std::string> values;
    std::istringstream lines(text);
    for (std::string key; std::getline(lines, key, '=');)
        std::getline(lines, values[key]);

    VideoFacts facts;
    for (const char* key : {"r_frame_rate", "avg_frame_rate"})
        if (probed_number(values[key]) > 0)
            facts.frame_rate = values[key];
    double count = probed_number(values["nb_frames"]);
    if (count < 1)
        count = probed_number(values["duration"]) * probed_number(values["avg_frame_rate"]);
    if (count >= 1 && count < 1e12)
        facts.frame_count = std::llround(count);
    const std::string& matrix = values["color_space"];
    using enum VideoFormat::Matrix;
    facts.matrix = matrix == "bt709"                       ? bt709
                   : matrix.starts_with("bt2020")          ? bt2020
                   : matrix.empty() || matrix == "unknown" ? unstated
                                                           : bt601;
    facts.primaries = code_of(primaries_names, values["color_primaries"]);
    facts.transfer = code_of(transfer_names, values["color_transfer"]);
    return facts;
}

} // namespace parallax::io
