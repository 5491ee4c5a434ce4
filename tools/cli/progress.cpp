#include "cli/progress.hpp"

#include "os/program.hpp"

#include <algorithm>
#include <cmath>
#include <iomanip>
#include <iostream>
#include <sstream>

namespace parallax::tools {

Progress::Progress(std::optional<std::size_t> total, const char* unit, bool wanted)
    : unit_(unit), shown_(wanted && os::is_terminal(os::Stream::error)), total_(total) {}

Progress::~Progress() {
    if (shown_ && made_ > 0) {
        draw();
        std::cerr << '\n';
    }
}

void Progress::advance(std::size_t done) {
    last_ = Clock::now();
    done_ = done;
    if (made_++ == 0)
        first_ = last_;
    if (shown_ && last_ - drawn_ > std::chrono::milliseconds(100)) {
        draw();
        drawn_ = last_;
    }
}

double Progress::rate() const {
    return last_ > first_
               ? static_cast<double>(made_ - 1) / std::chrono::duration<double>(last_ - first_).count()
               : 0;
}

void Progress::draw() const {
    constexpr std::size_t cells = 24;
    const std::size_t total = std::max(total_.value_or(0), done_);
    std::ostringstream line;
    line << "\r\x1b[K";
    if (total_)
        line << '[' << std::left << std::setw(cells) << std::string(cells * done_ / total, '#') << "] "
             << done_ << '/' << total;
    else
        line << done_;
    line << ' ' << unit_;
    if (rate() > 0) {
        line << ", " << std::fixed << std::setprecision(1) << rate() << ' ' << unit_ << "/s";
        const long left = std::lround(static_cast<double>(total - done_) / rate());
        if (total_)
            line << ", " << left / 60 << ':' << std::right << std::setw(2) << std::setfill('0') << left % 60
                 << " left";
    }
    std::cerr << line.str();
}

} // namespace parallax::tools
