#include "cli/checks.hpp"
#include "cli/job.hpp"
#include "cli/report.hpp"
#include "common/text.hpp"

#include <parallax/headless.hpp>
#include <parallax/version.hpp>

#include <iomanip>
#include <iostream>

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

std::vector<Check> chosen_checks(const Arguments& arguments) {
    std::vector<Check> all = all_checks();
    if (!arguments.has("--only"))
        return all;
    std::vector<std::string> names;
    names.reserve(all.size());
    for (const Check& check : all)
        names.push_back(check.name);
    std::vector<Check> chosen;
    for (const auto& [flag, name] : arguments.files("--only"))
        chosen.push_back(all[static_cast<std::size_t>(Domain::choices(names).parse(flag, name))]);
    return chosen;
}

void run_checks(const Arguments& arguments) {
    const std::vector<Check> checks = chosen_checks(arguments);
    const EngineOptions chosen = chosen_device(arguments);
    const bool json = arguments.has("--json");
    Figures heading = describe(chosen.device.value_or(0), chosen.core_only);
    heading.insert(heading.begin(), {"parallax", std::string(version())});
    if (!json)
        print(heading, false);

    // Each row is begun before its check, so a report that a crash cuts short names the culprit.
    std::ostream text(json ? nullptr : std::cout.rdbuf());
    text << std::fixed << std::setprecision(3) << "\ncheck             path       error  bound\n";
    std::vector<Figures> rows;
    int failures = 0;
    for (const bool core_only : {false, true}) {
        if (chosen.core_only && !core_only)
            continue;
        const Engine engine({.device = chosen.device, .core_only = core_only});
        const std::string path = core_only ? "core" : "default";
        for (const Check& check : checks) {
            text << std::left << std::setw(18) << check.name << std::setw(8) << path << std::flush;
            const auto [error, fault] = judge(check, engine);
            text << std::right << std::setw(8) << error << std::setw(7) << check.bound << ' ' << std::left
                 << std::setw(8) << check.unit << (fault.empty() ? "ok" : "FAILED: " + fault) << '\n';
            rows.push_back({{"name", check.name},
                            {"path", path},
                            {"error", error},
                            {"bound", check.bound},
                            {"unit", check.unit},
                            {"passed", fault.empty()},
                            {"fault", fault}});
            failures += fault.empty() ? 0 : 1;
        }
    }
    if (json)
        print_json(heading, "checks", rows);
    if (failures > 0)
        refuse(failures, " of ", rows.size(), " checks failed");
    text << "\nAll " << rows.size() << " checks passed.\n";
}

void list_devices(const Arguments& arguments) {
    arguments.forbid({"--only"}, "--check");
    const EngineOptions chosen = chosen_device(arguments);
    // Where there is no device, opening the first says what to install.
    std::vector<Figures> devices{describe(chosen.device.value_or(0), chosen.core_only)};
    if (!chosen.device)
        for (const HeadlessDevice& device : list_headless_devices())
            if (device.index > 0)
                devices.push_back(describe(device.index, chosen.core_only));
    print_list("devices", devices, arguments.has("--json"));
}

void run_info(const Arguments& arguments) {
    (arguments.has("--check") ? run_checks : list_devices)(arguments);
}

} // namespace

Command info_command() {
    return {"info",
            "List the OpenGL 4.5 devices and their limits, or check one",
            {{"Options",
              {{"--check", "", "Run every preset and method on a built-in scene, against its known answer"},
               {"--only", "NAME...", "Run only these checks, as the report names them"},
               json_flag()}},
             device_flags()},
            {"parallax info", "parallax info --device 1 --json", "parallax info --check"},
            run_info};
}

} // namespace parallax::tools
