#include "io/clip/process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>

namespace parallax::io {

bool is_installed(std::string_view program) {
    const char* const variable = std::getenv("PATH");
    std::istringstream folders(variable ? variable : "/bin:/usr/bin");
    for (std::string folder; std::getline(folders, folder, ':');)
        if (access((std::filesystem::path(folder) / program).c_str(), X_OK) == 0)
            return true;
    return false;
}

Process::Process(const std::vector<std::string>& words, int file)
    : errors_(memfd_create("errors", MFD_CLOEXEC)) {
    // Unlike a pipe, a socket can be written without risk of SIGPIPE, which is the host's to handle.
    std::array<int, 2> ends{};
    if (!errors_ || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
        cannot("start", words[0]);
    channel_ = Descriptor(ends[0]);
    const Descriptor theirs(ends[1]);

    std::vector<char*> arguments(words.size() + 1);
    for (std::size_t i = 0; i < words.size(); ++i)
        arguments[i] = const_cast<char*>(words[i].c_str());
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, theirs.get(), STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, theirs.get(), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, errors_.get(), STDERR_FILENO);
    if (file >= 0)
        posix_spawn_file_actions_adddup2(&actions, file, 3);
    const int error = posix_spawnp(&id_, arguments[0], &actions, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0)
        cannot("start", words[0], error);
}

Process::~Process() {
    if (id_ > 0)
        kill(id_, SIGKILL);
    finish();
}

// NOLINTNEXTLINE(readability-make-member-function-const): it acts on the process
bool Process::send(std::string_view bytes) {
    while (!bytes.empty()) {
        const ssize_t count = ::send(channel(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
        if (count < 0 && errno != EINTR)
            return false;
        bytes.remove_prefix(std::max<ssize_t>(count, 0));
    }
    return true;
}

bool Process::finish() {
    shutdown(channel(), SHUT_WR);
    while (id_ > 0 && waitpid(id_, &status_, 0) < 0 && errno == EINTR) {
    }
    id_ = 0;
    return status_ == 0;
}

std::string Process::complaint() const {
    std::string text(300, '\0');
    text.resize(std::max<ssize_t>(pread(errors_.get(), text.data(), text.size(), 0), 0));
    // Without the "[h264 @ 0x55d0] " that says nothing to a user.
    while (text.starts_with('[') && text.find("] ") != std::string::npos)
        text.erase(0, text.find("] ") + 2);
    return text.substr(0, text.find('\n'));
}

std::string Process::failure() const {
    if (WIFSIGNALED(status_))
        return strsignal(WTERMSIG(status_));
    return complaint().empty() ? concat("it ended with status ", WEXITSTATUS(status_)) : complaint();
}

} // namespace parallax::io
