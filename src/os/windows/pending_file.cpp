#include "os/pending_file.hpp"

#include "core/fail.hpp"
#include "os/windows/win32.hpp"

#include <random>

namespace parallax::os {
namespace {

namespace fs = std::filesystem;

/// The text from a call that returns the room that it needs when it is given none.
template <class Call>
std::wstring text_from(Call call) {
    std::wstring text(call(nullptr, 0), L'\0');
    text.resize(text.empty() ? 0 : call(text.data(), static_cast<DWORD>(text.size())));
    check(!text.empty());
    return text;
}

std::wstring full_name(const fs::path& path) {
    return text_from(
        [&](wchar_t* text, DWORD room) { return GetFullPathNameW(path.c_str(), room, text, nullptr); });
}

/// Such as NUL, or a named pipe.
bool is_device(const fs::path& path) {
    return full_name(path).starts_with(LR"(\\.\)");
}

/// Where the path leads. What is there now must be something that may be overwritten.
fs::path destination_of(const fs::path& path) {
    const DWORD attributes = GetFileAttributesW(path.c_str());
    if (attributes == INVALID_FILE_ATTRIBUTES) {
        // Anything else, such as a '?' in the name, would otherwise be found only after the work.
        if (GetLastError() != ERROR_FILE_NOT_FOUND)
            throw_error();
        return full_name(path);
    }
    if (attributes & FILE_ATTRIBUTE_DIRECTORY)
        throw_error(std::errc::is_a_directory);
    const File existing = as_file(open_file(path, GENERIC_WRITE | DELETE));
    if (!(attributes & FILE_ATTRIBUTE_REPARSE_POINT))
        return full_name(path);
    return text_from([&](wchar_t* text, DWORD room) {
        return GetFinalPathNameByHandleW(handle_of(existing), text, room, 0);
    });
}

bool is_remote(const File& file) {
    FILE_REMOTE_PROTOCOL_INFO protocol{};
    return GetFileInformationByHandleEx(handle_of(file), FileRemoteProtocolInfo, &protocol, sizeof protocol);
}

/// Unlike FILE_FLAG_DELETE_ON_CLOSE, this can be taken back.
bool set_delete_on_close(const File& file, bool wanted) {
    FILE_DISPOSITION_INFO disposition{wanted};
    return SetFileInformationByHandle(handle_of(file), FileDispositionInfo, &disposition, sizeof disposition);
}

} // namespace

PendingFile::PendingFile(const fs::path& path) {
    if (is_device(path)) {
        file_ = as_file(open_file(path, GENERIC_WRITE));
        return;
    }
    target_ = destination_of(path);
    temporary_ =
        target_.parent_path() / concat(".parallax-", GetCurrentProcessId(), '-', std::random_device()());
    file_ = as_file(open_file(temporary_, GENERIC_READ | GENERIC_WRITE | DELETE, CREATE_NEW));
    // Some file servers refuse writes to a file that is marked for deletion.
    vanishes_when_closed_ = !is_remote(file_) && set_delete_on_close(file_, true);
}

PendingFile::~PendingFile() {
    if (!temporary_.empty())
        DeleteFileW(temporary_.c_str());
}

void PendingFile::commit() {
    if (vanishes_when_closed_)
        check(set_delete_on_close(file_, false));
    file_.close();
    if (!target_.empty())
        check(MoveFileExW(temporary_.c_str(), target_.c_str(), MOVEFILE_REPLACE_EXISTING));
}

void check_writable(const fs::path& path) {
    // Only creating a file shows whether one can be created.
    if (!is_device(path))
        const PendingFile trial(path);
}

} // namespace parallax::os
