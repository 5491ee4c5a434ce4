#include "cli/each.hpp"

#include "cli/clip_run.hpp"
#include "cli/progress.hpp"
#include "cli/report.hpp"
#include "common/text.hpp"

#include <algorithm>
#include <iomanip>
#include <iostream>
#include <thread>

namespace parallax::tools {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view placeholder = "{name}";

struct Clip {
    fs::path path;
    /// Its path below the folder. A video's has no extension, unless another clip would have the same name.
    std::string name;
    /// Empty unless it has failed.
    std::string failure;
};

std::vector<Clip> named_clips(const fs::path& folder, std::vector<fs::path>& passed_over) {
    std::vector<Clip> clips;
    std::map<std::string, int> uses;
    for (const fs::path& path : io::clips_below(folder, passed_over)) {
        fs::path name = path == folder ? fs::canonical(path).filename() : path.lexically_relative(folder);
        if (std::error_code error; !fs::is_directory(path, error))
            name.replace_extension();
        ++uses[clips.emplace_back(Clip{path, name.generic_string()}).name];
    }
    for (Clip& clip : clips)
        if (std::error_code error; uses[clip.name] > 1 && !fs::is_directory(clip.path, error))
            clip.name += clip.path.extension().string();
    return clips;
}

/// In one line, with the commonest kinds first.
void note_passed_over(const std::vector<fs::path>& files) {
    constexpr std::size_t most_kinds = 6;
    std::map<fs::path, std::vector<fs::path>> by_extension;
    for (const fs::path& file : files)
        by_extension[file.extension()].push_back(file);
    std::multimap<std::size_t, fs::path, std::greater<>> by_count;
    for (const auto& [extension, alike] : by_extension)
        by_count.emplace(alike.size(), alike.front());
    std::vector<std::string> kinds;
    for (const auto& [count, example] : by_count)
        kinds.push_back(count == 1 ? example.string()
                                   : join(example.string(), " and ", count - 1, " like it"));
    if (kinds.size() > most_kinds) {
        kinds.resize(most_kinds);
        kinds.push_back(join("and others, ", files.size(), " in all"));
    }
    if (!files.empty())
        print_note("passed over, as neither a clip nor a frame of one: " + listed(kinds, ", "));
}

/// Shard N is shard 0, so that tasks may count from 0 or from 1.
void keep_shard(std::vector<Clip>& clips, const Arguments& arguments) {
    const auto shard = arguments.pair("--shard", '/', "I/N", Domain::integers(0, 1'000'000));
    if (!shard)
        return;
    if (shard->second < 1 || shard->first > shard->second)
        refuse("--shard I/N needs an N of 1 or more, and an I from 0 to N, not '", arguments.text("--shard"),
               "'");
    const auto [index, count] = std::pair<std::size_t, std::size_t>(*shard);
    std::vector<Clip> own;
    for (std::size_t number = index % count; number < clips.size(); number += count)
        own.push_back(std::move(clips[number]));
    clips = std::move(own);
}

void check_output(const File& output, const fs::path& folder) {
    const std::size_t place = output.path.find(placeholder);
    if (place == std::string::npos && !output.is_discarded())
        refuse(output.flag, " needs ", placeholder, " in its name with --each, as in 'out/", placeholder,
               "/%06d.flo'");
    if (output.is_discarded() || output.has_extension(".flo") || output.has_extension(".npy"))
        return;
    const fs::path start = fs::weakly_canonical(fs::absolute(output.path.substr(0, place) + "x"));
    // There is no relative path to another drive.
    if (const fs::path way = start.lexically_relative(fs::canonical(folder));
        !way.empty() && *way.begin() != "..")
        refuse(output.flag, " would put its results among the clips in ", folder.string(),
               "; choose another folder");
}

/// Its name and format, and the part of its folder that all clips share.
void check_alike_for_all(Output output) {
    require_clip_name(output);
    if (output.is_discarded() || io::is_video_name(output.path))
        return;
    const fs::path shared = output.path.substr(0, output.path.find(placeholder));
    output.path = (shared.parent_path() / fs::path(output.path).filename()).string();
    make_folder_for(output.path);
    check_files({}, {output});
}

Arguments arguments_for(const Clip& clip, Arguments arguments, const std::vector<std::string>& outputs) {
    arguments.set("A", clip.path.string());
    arguments.set(clip_label, clip.name);
    for (const std::string& flag : outputs)
        if (const std::string path = arguments.text(flag); !path.empty())
            arguments.set(flag, replaced(path, placeholder,
                                         io::numbered(path, 0) ? replaced(clip.name, "%", "%%") : clip.name));
    return arguments;
}

} // namespace

FlagGroup each_flags() {
    return {
        "Data sets",
        {{"--each", "", "Do every video and folder of frames below A; each output needs {name} in its name"},
         {"--shard", "I/N", "Only every Nth of those clips; I may count from 0 or from 1"}}};
}

void run_each(const Arguments& arguments, const std::vector<std::string>& outputs,
              std::vector<Output> (*check)(const Arguments&), void (*run)(const Arguments&)) {
    if (!arguments.has("--each")) {
        arguments.forbid({"--shard"}, "--each");
        for (const std::string& flag : outputs)
            if (arguments.text(flag).find(placeholder) != std::string::npos)
                forbid(join(placeholder, " in ", flag), "--each");
        return run(arguments);
    }
    const fs::path folder = arguments.text("A");
    if (arguments.has("B") || !fs::is_directory(folder))
        refuse("--each takes one folder, which holds videos or folders of frames");
    for (const std::string& flag : outputs)
        if (arguments.has(flag))
            check_output(arguments.file(flag), folder);
    std::ranges::for_each(check(arguments), check_alike_for_all);
    std::vector<fs::path> passed_over;
    std::vector<Clip> clips = named_clips(folder, passed_over);
    keep_shard(clips, arguments);
    note_passed_over(passed_over);

    const SharedEngine engine(chosen_device(arguments));
    const auto start = std::chrono::steady_clock::now();
    std::optional<Progress> progress(std::in_place, clips.size(), "clips");
    std::mutex mutex;
    std::size_t next = 0;
    // One that no other clip would escape.
    std::exception_ptr fatal;
    const auto work = [&] {
        for (std::unique_lock lock(mutex); !fatal && next < clips.size();) {
            Clip& clip = clips[next++];
            lock.unlock();
            std::exception_ptr thrown;
            try {
                run(arguments_for(clip, arguments, outputs));
            } catch (const Error& error) {
                clip.failure = error.what();
                if (error.kind() == Error::Kind::context)
                    thrown = std::current_exception();
            } catch (const std::exception& error) {
                clip.failure = error.what();
            } catch (const Interrupted&) {
                thrown = std::current_exception();
            }
            lock.lock();
            fatal = fatal ? fatal : thrown;
            progress->advance(progress->made() + 1);
        }
    };
    // A short clip takes longer to open than to compute.
    std::vector<std::jthread> workers(worker_count());
    std::ranges::generate(workers, [&] { return std::jthread(work); });
    workers.clear();
    progress.reset();
    if (fatal)
        std::rethrow_exception(fatal);

    if (arguments.has("--timing"))
        std::cerr << clips.size() << " clips in " << std::fixed << std::setprecision(2)
                  << std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count()
                  << " s\n";
    std::size_t failures = 0;
    for (const Clip& clip : clips)
        if (!clip.failure.empty()) {
            print_note(join(clip.name, " failed: ", clip.failure));
            ++failures;
        }
    if (failures > 0)
        refuse(failures, " of ", clips.size(), " clips failed");
}

} // namespace parallax::tools
