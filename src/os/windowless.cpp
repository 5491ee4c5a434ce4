#include "os/windowless.hpp"

#include "core/fail.hpp"

namespace parallax::os {

std::unique_ptr<WindowlessContext> open_context(int device_index, bool report_resets) {
    std::optional<HeadlessDevice> last;
    const auto has_index = [&](const HeadlessDevice& device) {
        return last.emplace(device).index == device_index;
    };
    if (auto context = find_context({has_index, report_resets}))
        return context;
    if (!last)
        fail(Error::Kind::context, no_device_message());
    refuse("there is no device ", device_index, ": the last one is ", last->index, " (", last->renderer, ")");
}

} // namespace parallax::os
