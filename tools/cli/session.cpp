#include "cli/session.hpp"

#include "cli/median.hpp"
#include "cli/report.hpp"

#include <parallax/io.hpp>

#include <chrono>
#include <future>
#include <iostream>

namespace parallax::tools {

FlagGroup device_flags() {
    return {"Device",
            {{"--device", "N", "The GPU, as 'parallax info' numbers them [0]"},
             {"--core-only", "", "Use nothing beyond OpenGL 4.5: slower, for suspect drivers"}}};
}

std::optional<int> chosen_device(const Arguments& arguments) {
    return arguments.value<int>("--device", Domain::integers(0, 999));
}

FlagGroup timing_flags() {
    return {"Timing",
            {{"--timing", "", "Print where the GPU's time goes in warmed-up runs"},
             {"--timing-json", "FILE", "Write the same tree as JSON"}}};
}

Session::Session(const Arguments& arguments, const std::function<void()>& load) : arguments_(arguments) {
    const std::optional<int> index = chosen_device(arguments);
    std::future<void> loading = std::async(std::launch::async, load);
    try {
        context_.emplace(index);
        device_.emplace(DeviceOptions{.core_only = arguments.has("--core-only")});
    } catch (const Error& error) {
        loading.get();
        throw error.kind() == Error::Kind::invalid_argument
            ? Error(error.kind(), std::string("--device: ") + error.what())
            : error;
    }
    loading.get();
    if (!index && context_->device().software)
        print_warning("no GPU offers OpenGL 4.5, so this runs slowly in software, on " +
                      context_->device().renderer);
}

void Session::run_timed(const std::function<void()>& run) {
    if (!arguments_.has("--timing") && !arguments_.has("--timing-json"))
        return run();
    device().set_timing(TimingDetail::passes);
    run();
    finished_timing(device());
    // In a single run the GPU is still raising its clocks, and now and then waits for the host.
    std::vector<Timing> trees;
    const auto end = std::chrono::steady_clock::now() + std::chrono::milliseconds(250);
    do {
        run();
        trees.push_back(finished_timing(device()));
    } while (std::chrono::steady_clock::now() < end);
    const Timing tree = median(trees);
    device().set_timing(TimingDetail::off);
    if (arguments_.has("--timing"))
        std::cout << to_string(tree) << std::flush;
    if (arguments_.has("--timing-json"))
        io::write_text(arguments_.text("--timing-json"), to_json(tree));
}

Timing finished_timing(Device& device) {
    device.finish();
    Timing root{"total", 0, device.collect_timings()};
    for (const Timing& run : root.children)
        root.milliseconds += run.milliseconds;
    return root.children.size() == 1 ? root.children.front() : root;
}

} // namespace parallax::tools
