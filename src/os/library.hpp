// Shared libraries that are loaded at run time.
#pragma once

#include <parallax/export.hpp>

#include <filesystem>
#include <string>

namespace parallax::os {

/// It stays loaded after this object has gone. Exported only for parallax::io.
class PARALLAX_API Library {
public:
    explicit Library(const std::filesystem::path& file);

    /// "libavutil.so.57" or "avutil-57.dll".
    static std::string file_name(const std::string& name, int major_version);

    explicit operator bool() const { return handle_ != nullptr; }
    /// Why it is not loaded.
    const std::string& failure() const { return failure_; }
    /// Null if it has no such function.
    void* find(const char* function) const;

private:
    void* handle_;
    std::string failure_;
};

} // namespace parallax::os
