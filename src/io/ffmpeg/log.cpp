#include "io/ffmpeg/log.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <mutex>
#include <set>

namespace parallax::io::ffmpeg {
namespace {

/// Guards the set, and every log's texts.
std::mutex log_mutex;
std::set<void*> live_logs;
thread_local Log* thread_log = nullptr;

} // namespace

Log::Scope::Scope(Log& log) : outer_(std::exchange(thread_log, &log)) {}

Log::Scope::~Scope() {
    thread_log = outer_;
}

Log::Log() {
    const std::lock_guard lock(log_mutex);
    live_logs.insert(this);
}

Log::~Log() {
    const std::lock_guard lock(log_mutex);
    live_logs.erase(this);
}

std::string Log::complaint() const {
    const std::lock_guard lock(log_mutex);
    return complaint_;
}

std::string Log::container_complaint() const {
    const std::lock_guard lock(log_mutex);
    return container_complaint_;
}

void Log::clear() {
    const std::lock_guard lock(log_mutex);
    complaint_.clear();
    container_complaint_.clear();
}

bool Log::take_concealment() {
    const std::lock_guard lock(log_mutex);
    return std::exchange(has_concealed_, false);
}

std::string Log::explain(int code) const {
    std::array<char, AV_ERROR_MAX_STRING_SIZE> meaning{};
    av_strerror(code, meaning.data(), meaning.size());
    const std::string logged = complaint();
    return logged.empty() ? meaning.data() : logged;
}

void Log::receive(void* source, int level, const char* format, std::va_list values) {
    const AVClass* const kind = source ? *static_cast<const AVClass* const*>(source) : nullptr;
    const std::string_view kind_name = kind ? kind->class_name : "";
    const std::lock_guard lock(log_mutex);
    Log* log = thread_log;
    if (kind_name == "AVCodecContext")
        if (void* const owner = static_cast<AVCodecContext*>(source)->opaque; live_logs.contains(owner))
            log = static_cast<Log*>(owner);
    if (!log)
        return av_log_default_callback(source, level, format, values);
    // The words of MPEG's decoders and of FFV1's, from FFmpeg 4.4 to 9.0. The tests of damage show if they
    // change.
    log->has_concealed_ |= std::string_view(format).starts_with("concealing") ||
                           std::string_view(format).find("CRC mismatch") != std::string_view::npos;
    if (level > AV_LOG_ERROR)
        return;
    std::array<char, 256> text{};
    std::vsnprintf(text.data(), text.size(), format, values);
    std::string line = text.data();
    // It may quote the file.
    std::ranges::replace_if(
        line, [](unsigned char letter) { return letter < ' '; }, ' ');
    line.erase(line.find_last_not_of(" .") + 1);
    if (log->complaint_.empty())
        log->complaint_ = line;
    if (log->container_complaint_.empty() && kind_name == "AVFormatContext")
        log->container_complaint_ = line;
}

} // namespace parallax::io::ffmpeg
