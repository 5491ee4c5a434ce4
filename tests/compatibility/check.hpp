// The program stands alone, as a user's would, so it has its own few checks.
#pragma once

#include <parallax/error.hpp>
#include <parallax/image.hpp>

#include <filesystem>

namespace released {

/// Throws if it is not so.
void expect(bool condition, const char* file = __builtin_FILE(), int line = __builtin_LINE());

template <class Call>
bool throws(parallax::Error::Kind kind, Call call) {
    try {
        call();
    } catch (const parallax::Error& error) {
        return error.kind() == kind && *error.what() != '\0';
    }
    return false;
}

void use_values_and_options();
void use_the_gpu();
/// Release 0.1.0 wrote the stored files with this.
void write_files(const std::filesystem::path& folder);
void read_files(const std::filesystem::path& folder);
void read_calibrations(const std::filesystem::path& folder);
void compare_files(const std::filesystem::path& stored, const std::filesystem::path& written);

} // namespace released
