#include "io/file.hpp"

#include <array>

namespace parallax::io {

namespace fs = std::filesystem;

std::string reason_for(std::error_code code) {
    return code.default_error_condition().message();
}

void cannot(std::string_view verb, const fs::path& path, std::error_code code) {
    fail_file(path, "cannot ", verb, ": ", reason_for(code));
}

std::string extension_of(const fs::path& path) {
    std::string extension = path.extension().string();
    for (char& letter : extension)
        letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
    return extension;
}

InputFile::InputFile(const fs::path& path) {
    attempt("read", path, [&] {
        const os::File file = os::File::open_to_read(path);
        if (file.is_pipe()) {
            std::array<char, 65536> block{};
            while (const std::size_t count = file.read_some(block))
                piped_.append(block.data(), count);
            bytes_ = piped_;
        } else if (const std::size_t size = file.size().value_or(0); size > 0) {
            mapping_ = file.map(size);
            bytes_ = {mapping_.get(), size};
        }
    });
}

OutputFile::OutputFile(const fs::path& path)
    : path_(path), pending_(attempt("write", path, [&] { return os::PendingFile(path); })) {}

OutputFile::OutputFile(fs::path name, os::File open) : path_(std::move(name)), pending_(std::move(open)) {}

void OutputFile::write(std::string_view bytes) {
    attempt("write", path_, [&] { file().write(bytes); });
}

void OutputFile::commit() {
    attempt("write", path_, [&] { pending_.commit(); });
}

void check_writable(const fs::path& path) {
    attempt("write", path, [&] { os::check_writable(path); });
}

void write_whole(const fs::path& path, std::string_view bytes) {
    OutputFile file(path);
    file.write(bytes);
    file.commit();
}

} // namespace parallax::io
