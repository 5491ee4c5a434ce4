// Calibration files as named lists of words, each of which remembers its line.
#pragma once

#include "core/fail.hpp"

#include <parallax/calibration.hpp>

namespace parallax::io {

struct Entry {
    std::string key;
    std::vector<std::string> words;
    /// "calib.txt: line 3".
    std::string place;

    /// Refuses anything but finite numbers, as many as one of the `counts`.
    std::vector<double> numbers(std::initializer_list<std::size_t> counts) const;
    double number() const { return numbers({1})[0]; }

    template <class... Parts>
    [[noreturn]] void refuse(const Parts&... parts) const {
        fail(Error::Kind::file, place, ": ", key, ' ', parts...);
    }
};

struct Entries {
    enum class Layout { middlebury, kitti, ros, opencv, kalibr, euroc };
    using Keys = std::initializer_list<std::string_view>;

    /// Of the file, or of all that were joined.
    std::string name;
    Layout layout = Layout::opencv;
    std::vector<Entry> all;

    /// The keys are names for one thing. Refuses it if it is there twice with different words.
    const Entry* find(Keys keys) const;
    const Entry& require(Keys keys) const;
};

/// The content decides the layout.
Entries parse_entries(const std::string& name, std::string_view bytes);

/// Lists the layouts that are read.
[[noreturn]] void refuse_layout(const std::string& place, std::string_view detail = "");

Calibration interpret(const std::vector<Entries>& files, const CalibrationRequest& request);

} // namespace parallax::io
