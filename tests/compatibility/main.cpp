// Uses every public name of release 0.1.0, and reads the files that it wrote.
#include "check.hpp"

#include <iostream>

void released::expect(bool condition, const char* file, int line) {
    if (!condition)
        throw std::runtime_error(std::string(file) + ':' + std::to_string(line) +
                                 ": this held in release 0.1.0");
}

int main(int count, char** words) try {
    if (count != 3)
        throw std::runtime_error("usage: released_api STORED_FOLDER FOLDER_TO_WRITE");
    const std::filesystem::path stored = words[1];
    const std::filesystem::path written = words[2];
    std::filesystem::create_directories(written);

    released::use_values_and_options();
    released::write_files(written);
    released::read_files(written);
    released::read_files(stored);
    released::compare_files(stored, written);
    released::read_calibrations(stored / "calibration");
    released::use_the_gpu();
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
