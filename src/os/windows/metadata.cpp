#include "os/metadata.hpp"

#include "os/windows/win32.hpp"

namespace parallax::os {
namespace {

namespace fs = std::filesystem;

bool keeps_streams(const fs::path& file) {
    const OwnedHandle handle = open_file(file, FILE_READ_ATTRIBUTES);
    DWORD features = 0;
    return handle &&
           GetVolumeInformationByHandleW(handle.get(), nullptr, 0, nullptr, nullptr, &features, nullptr, 0) &&
           (features & FILE_NAMED_STREAMS);
}

// Absolute, or a stream of the file "a" would be read as a file on the drive A:.
fs::path stream_of(const fs::path& file, const std::string& name) {
    return fs::absolute(file) += ':' + name;
}

} // namespace

std::optional<FileIdentity> identity_of(const fs::path& file) {
    // A folder cannot be opened like this.
    const OwnedHandle handle = open_file(file, FILE_READ_ATTRIBUTES);
    BY_HANDLE_FILE_INFORMATION facts{};
    if (!handle || GetFileType(handle.get()) != FILE_TYPE_DISK ||
        !GetFileInformationByHandle(handle.get(), &facts))
        return std::nullopt;
    return FileIdentity(facts.dwVolumeSerialNumber,
                        std::uint64_t{facts.nFileIndexHigh} << 32 | facts.nFileIndexLow);
}

void set_attribute(const fs::path& file, const std::string& name, std::string_view text) {
    if (!keeps_streams(file))
        return;
    DWORD written = 0;
    if (const OwnedHandle stream = open_file(stream_of(file, name), GENERIC_WRITE, CREATE_ALWAYS))
        WriteFile(stream.get(), text.data(), static_cast<DWORD>(text.size()), &written, nullptr);
}

std::optional<std::string> attribute_of(const fs::path& file, const std::string& name) {
    if (!keeps_streams(file))
        return std::nullopt;
    std::string text(most_attribute_bytes, '\0');
    DWORD length = 0;
    if (const OwnedHandle stream = open_file(stream_of(file, name), GENERIC_READ))
        ReadFile(stream.get(), text.data(), static_cast<DWORD>(text.size()), &length, nullptr);
    return text.substr(0, length);
}

} // namespace parallax::os
