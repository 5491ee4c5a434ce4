#include "io/ffmpeg/library.hpp"

#include "io/ffmpeg/log.hpp"
#include "os/library.hpp"

#include <algorithm>
#include <array>
#include <span>
#include <vector>

namespace parallax::io::ffmpeg {
namespace {

// Only the major versions that this was compiled for have the same structures.
constexpr std::array<std::pair<const char*, int>, 4> versions{{{"avutil", LIBAVUTIL_VERSION_MAJOR},
                                                               {"swscale", LIBSWSCALE_VERSION_MAJOR},
                                                               {"avcodec", LIBAVCODEC_VERSION_MAJOR},
                                                               {"avformat", LIBAVFORMAT_VERSION_MAJOR}}};

/// Returns what is missing; empty if nothing is.
std::string load_functions() {
    std::vector<os::Library> libraries;
    for (const auto& [library, major] : versions) {
        const std::filesystem::path name = os::Library::file_name(library, major);
        // The loader does not search a prefix such as conda's.
        const std::filesystem::path as_built = std::filesystem::path(PARALLAX_FFMPEG_FOLDER) / name;
        std::error_code error;
        if (!libraries.emplace_back(exists(as_built, error) ? as_built : name))
            return libraries.back().failure();
    }
    std::string missing;
    const auto find = [&](const char* name) -> void* {
        for (const os::Library& library : libraries)
            if (void* const function = library.find(name))
                return function;
        missing = concat(name, " is not in them");
        return nullptr;
    };
// NOLINTNEXTLINE(bugprone-macro-parentheses): it is a variable's name.
#define PARALLAX_FIND(name) name = reinterpret_cast<decltype(name)>(find(#name));
    PARALLAX_FFMPEG_FUNCTIONS(PARALLAX_FIND)
#undef PARALLAX_FIND
    if (missing.empty())
        av_log_set_callback(Log::receive);
    return missing;
}

} // namespace

void load_libraries(const std::string& video) {
    static const std::string missing = load_functions();
    if (!missing.empty())
        fail_file(video, "this needs FFmpeg's libraries (", missing, "); install libavformat",
                  LIBAVFORMAT_VERSION_MAJOR, " and libswscale", LIBSWSCALE_VERSION_MAJOR,
                  ", or use .y4m or numbered pictures");
}

Owned<AVIOContext> custom_bytes(void* owner, int (*read)(void*, std::uint8_t*, int),
                                int (*write)(void*, WrittenBytes, int),
                                std::int64_t (*seek)(void*, std::int64_t, int)) {
    constexpr int buffer_bytes = 1 << 18;
    auto* const buffer = static_cast<std::uint8_t*>(allocated(av_malloc(buffer_bytes)));
    return own(avio_alloc_context(buffer, buffer_bytes, write != nullptr, owner, read, write, seek));
}

std::string side_data(const AVStream& stream, AVPacketSideDataType type) {
#if PARALLAX_FFMPEG_6_1
    const std::span all(stream.codecpar->coded_side_data, stream.codecpar->nb_coded_side_data);
#else
    const std::span all(stream.side_data, stream.nb_side_data);
#endif
    const auto found = std::ranges::find(all, type, &AVPacketSideData::type);
    return found == all.end() ? "" : std::string(found->data, found->data + found->size);
}

void add_side_data(AVStream& stream, AVPacketSideDataType type, std::string_view bytes) {
    if (bytes.empty())
        return;
#if PARALLAX_FFMPEG_6_1
    AVCodecParameters& parameters = *stream.codecpar;
    std::uint8_t* const target =
        allocated(av_packet_side_data_new(&parameters.coded_side_data, &parameters.nb_coded_side_data, type,
                                          bytes.size(), 0))
            ->data;
#else
    std::uint8_t* const target = allocated(av_stream_new_side_data(&stream, type, bytes.size()));
#endif
    std::ranges::copy(bytes, target);
}

} // namespace parallax::io::ffmpeg
