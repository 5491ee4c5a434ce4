// What a file system knows of a file beside its bytes.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace parallax::os {

/// The device, and the file's number on it: the same under each of the file's names.
using FileIdentity = std::pair<std::uint64_t, std::uint64_t>;

/// Only a regular file has one.
std::optional<FileIdentity> identity_of(const std::filesystem::path& file);

inline constexpr std::size_t most_attribute_bytes = 4096;

/// Keeps a text with the file, as an extended attribute or an alternate data stream. A file system that has
/// neither keeps nothing.
void set_attribute(const std::filesystem::path& file, const std::string& name, std::string_view text);

/// Empty if the file has none of that name. Nothing if its file system cannot keep any.
std::optional<std::string> attribute_of(const std::filesystem::path& file, const std::string& name);

} // namespace parallax::os
