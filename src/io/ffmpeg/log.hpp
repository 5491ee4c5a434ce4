// FFmpeg's log, for one file or codec.
#pragma once

#include "io/ffmpeg/library.hpp"

#include <cstdarg>

namespace parallax::io::ffmpeg {

/// FFmpeg explains an error only in its log. This keeps the explanation, and keeps the log off standard
/// error.
class Log {
public:
    /// While it lives, this thread's messages go to the log.
    class Scope {
    public:
        explicit Scope(Log& log);
        Scope(const Scope&) = delete;
        Scope& operator=(const Scope&) = delete;
        ~Scope();

    private:
        Log* outer_;
    };

    Log();
    Log(const Log&) = delete;
    Log& operator=(const Log&) = delete;
    ~Log();

    /// So do those of the codec's own threads. The log must outlive it.
    void follow(AVCodecContext& codec) { codec.opaque = this; }

    /// The first error since `clear`; empty if there is none.
    std::string complaint() const;
    /// The same, leaving out those of codecs and their parsers.
    std::string container_complaint() const;
    void clear();
    /// Whether a decoder has hidden damage since this was last asked. With threads it may leave no mark on a
    /// frame.
    bool take_concealment();
    /// The complaint, or else what the code stands for.
    std::string explain(int code) const;

    static void receive(void* source, int level, const char* format, std::va_list values);

private:
    std::string complaint_, container_complaint_;
    bool has_concealed_ = false;
};

} // namespace parallax::io::ffmpeg
