#include "os/file.hpp"

#include "os/windows/win32.hpp"

#include <algorithm>
#include <bit>
#include <cstdio>
#include <mutex>

namespace parallax::os {
namespace {

static_assert(SEEK_SET == FILE_BEGIN && SEEK_CUR == FILE_CURRENT && SEEK_END == FILE_END);

/// Windows has no pread: a read at an offset moves the position too. This is held until it is put back.
std::recursive_mutex position_mutex;

/// How much of `bytes` to move in one call, which counts in 32 bits.
DWORD portion_of(std::size_t bytes) {
    return static_cast<DWORD>(std::min(bytes, std::size_t{1} << 30));
}

// The handle, unlike the C library's stream, never translates line ends.
File duplicate(DWORD stream) {
    const HANDLE process = GetCurrentProcess();
    HANDLE copy = nullptr;
    check(DuplicateHandle(process, GetStdHandle(stream), process, &copy, 0, FALSE, DUPLICATE_SAME_ACCESS));
    return as_file(OwnedHandle(copy));
}

bool is_on_disk(const File& file) {
    return GetFileType(handle_of(file)) == FILE_TYPE_DISK;
}

/// While this lives, a request to stop cancels the file's reads: a pipe cannot be waited for with a time
/// limit. It polls, since MinGW's std::stop_callback can hang when the request comes from another DLL.
class ReadCanceller {
public:
    ReadCanceller(const File& file, const std::stop_token& stop)
        : file_(file), stop_(stop), timer_(CreateThreadpoolTimer(on_tick, this, nullptr)) {
        check(timer_ != nullptr);
        constexpr DWORD patience_ms = 100;
        // In units of 100 ns, and negative for a time from now.
        auto first = std::bit_cast<FILETIME>(std::int64_t{-10'000} * patience_ms);
        SetThreadpoolTimer(timer_, &first, patience_ms, 0);
    }
    ReadCanceller(const ReadCanceller&) = delete;
    ReadCanceller& operator=(const ReadCanceller&) = delete;
    ~ReadCanceller() {
        SetThreadpoolTimer(timer_, nullptr, 0, 0);
        WaitForThreadpoolTimerCallbacks(timer_, TRUE);
        CloseThreadpoolTimer(timer_);
    }

private:
    static void CALLBACK on_tick(PTP_CALLBACK_INSTANCE, void* canceller, PTP_TIMER) {
        if (const auto& self = *static_cast<const ReadCanceller*>(canceller); self.stop_.stop_requested())
            CancelIoEx(handle_of(self.file_), nullptr);
    }

    const File& file_;
    const std::stop_token& stop_;
    PTP_TIMER timer_;
};

} // namespace

File::~File() {
    if (native_ != -1)
        CloseHandle(handle_of(*this));
}

File File::open_to_read(const std::filesystem::path& path) {
    if (std::error_code error; std::filesystem::is_directory(path, error))
        throw_error(std::errc::is_a_directory);
    return as_file(open_file(path, GENERIC_READ));
}

File File::standard_input() {
    return duplicate(STD_INPUT_HANDLE);
}

File File::standard_output() {
    return duplicate(STD_OUTPUT_HANDLE);
}

bool File::is_terminal() const {
    DWORD mode = 0;
    return GetConsoleMode(handle_of(*this), &mode);
}

bool File::is_pipe() const {
    return GetFileType(handle_of(*this)) == FILE_TYPE_PIPE;
}

std::optional<std::size_t> File::size() const {
    if (!is_on_disk(*this))
        return std::nullopt;
    LARGE_INTEGER size{};
    check(GetFileSizeEx(handle_of(*this), &size));
    return static_cast<std::size_t>(size.QuadPart);
}

std::size_t File::read_some(std::span<char> target, const std::stop_token& stop) const {
    std::optional<ReadCanceller> canceller;
    if (stop.stop_possible() && is_pipe())
        canceller.emplace(*this, stop);
    std::unique_lock position(position_mutex, std::defer_lock);
    if (is_on_disk(*this))
        position.lock();
    while (!stop.stop_requested()) {
        DWORD count = 0;
        if (!ReadFile(handle_of(*this), target.data(), portion_of(target.size()), &count, nullptr)) {
            if (const DWORD error = GetLastError(); error != ERROR_BROKEN_PIPE && !stop.stop_requested())
                throw_error(error);
            return 0;
        }
        // While a pipe is open, a read of nothing is only the other side's write of nothing.
        if (count > 0 || target.empty() ||
            !PeekNamedPipe(handle_of(*this), nullptr, 0, nullptr, nullptr, nullptr))
            return count;
    }
    return 0;
}

bool File::read_at(std::size_t offset, std::span<char> target) const {
    const std::lock_guard lock(position_mutex);
    const std::int64_t position = seek(0, SEEK_CUR);
    bool reading = seek(static_cast<std::int64_t>(offset), SEEK_SET) >= 0;
    for (DWORD count = 0; reading && !target.empty(); target = target.subspan(count))
        reading = ReadFile(handle_of(*this), target.data(), portion_of(target.size()), &count, nullptr) &&
                  count > 0;
    seek(position, SEEK_SET);
    return reading;
}

std::shared_ptr<const char> File::map(std::size_t size) const {
    const OwnedHandle mapping(CreateFileMappingW(handle_of(*this), nullptr, PAGE_READONLY, 0, 0, nullptr));
    check(mapping != nullptr);
    const void* const view = MapViewOfFile(mapping.get(), FILE_MAP_READ, 0, 0, size);
    check(view != nullptr);
    return {static_cast<const char*>(view), [](const char* bytes) { UnmapViewOfFile(bytes); }};
}

void File::write(std::string_view bytes) const {
    for (DWORD count = 0; !bytes.empty(); bytes.remove_prefix(count))
        check(WriteFile(handle_of(*this), bytes.data(), portion_of(bytes.size()), &count, nullptr));
}

std::int64_t File::seek(std::int64_t offset, int whence) const {
    const std::lock_guard lock(position_mutex);
    LARGE_INTEGER distance{};
    distance.QuadPart = offset;
    LARGE_INTEGER position{};
    // On a pipe the call may seem to succeed.
    return is_on_disk(*this) && SetFilePointerEx(handle_of(*this), distance, &position, whence)
               ? position.QuadPart
               : -1;
}

// Only the program that creates a pipe can choose its size.
void File::widen_pipe() const {}

void File::close() {
    const HANDLE handle = handle_of(*this);
    native_ = -1;
    check(CloseHandle(handle));
}

} // namespace parallax::os
