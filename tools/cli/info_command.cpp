#include "cli/job.hpp"
#include "cli/report.hpp"

#include <parallax/headless.hpp>

namespace parallax::tools {
namespace {

Figures describe(int index, bool core_only) {
    const DeviceInfo info = Engine({.device = index, .core_only = core_only}).info();
    return {{"device", static_cast<std::size_t>(index)},
            {"renderer", info.renderer},
            {"vendor", info.vendor},
            {"version", info.version},
            {"software", info.software},
            {"max_texture_size", static_cast<std::size_t>(info.max_texture_size)},
            {"max_shared_memory_bytes", info.max_shared_memory_bytes},
            {"max_storage_block_bytes", info.max_storage_block_bytes},
            {"subgroup_size", static_cast<std::size_t>(info.subgroup_size)}};
}

void run_info(const Arguments& arguments) {
    const EngineOptions chosen = chosen_device(arguments);
    // Where there is no device, opening the first says what to install.
    std::vector<Figures> devices{describe(chosen.device.value_or(0), chosen.core_only)};
    if (!chosen.device)
        for (const HeadlessDevice& device : list_headless_devices())
            if (device.index > 0)
                devices.push_back(describe(device.index, chosen.core_only));
    print_list("devices", devices, arguments.has("--json"));
}

} // namespace

Command info_command() {
    return {"info",
            "List the OpenGL 4.5 devices and their limits",
            {{"Options", {json_flag()}}, device_flags()},
            {"parallax info", "parallax info --device 1 --json"},
            run_info};
}

} // namespace parallax::tools
