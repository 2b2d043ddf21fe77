#include "protocol/io/child_process.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>

#include "sim/core/result.hpp"

namespace borough {
namespace {

// It shares the memory of its parent, so it makes only system calls.
[[noreturn]] void become_child(const char* program, char* const* words, const ChildOptions& options) {
    if (options.supervised) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        setpgid(0, 0);
        close_range(STDERR_FILENO + 1, ~0U, CLOSE_RANGE_CLOEXEC);
    }
    if (options.socket >= 0) {
        dup2(options.socket, STDIN_FILENO);
        dup2(options.socket, STDOUT_FILENO);
    }
    constexpr int to_write = O_WRONLY | O_CREAT | O_CLOEXEC;
    if (!options.output_path.empty()) dup2(open(options.output_path.c_str(), to_write | O_TRUNC, 0644), STDOUT_FILENO);
    if (!options.log_path.empty()) dup2(open(options.log_path.c_str(), to_write | O_APPEND, 0644), STDERR_FILENO);
    execvp(program, words);
    _exit(ChildProcess::could_not_start);
}

// fork() would copy the page tables, and then fault on each page that a tick writes. posix_spawn() has no PDEATHSIG.
int spawn(const char* program, char* const* words, const ChildOptions& options) {
    const int id = vfork();                              // NOLINT(clang-analyzer-security.insecureAPI.vfork)
    if (id == 0) become_child(program, words, options);  // NOLINT(clang-analyzer-unix.Vfork)
    return id;
}

}  // namespace

ChildProcess::ChildProcess(const std::string& program, std::vector<std::string> arguments,
                           const ChildOptions& options) {
    arguments.insert(arguments.begin(), program == this_program ? "borough" : program);
    std::vector<char*> words(arguments.size() + 1);
    for (size_t i = 0; i < arguments.size(); ++i) words[i] = arguments[i].data();
    id_ = spawn(program.c_str(), words.data(), options);
    if (id_ < 0) throw BadInput("cannot start another process");
}

ChildProcess::~ChildProcess() {
    signal(SIGKILL);
    wait();
}

void ChildProcess::reap(int wait_flags) {
    if (status_) return;
    int raw = 0;
    const int ended = waitpid(id_, &raw, wait_flags);
    if (ended == id_) status_ = WIFEXITED(raw) ? WEXITSTATUS(raw) : 128 + WTERMSIG(raw);
    // If SIGCHLD is ignored, the system keeps no status.
    if (ended < 0 && errno == ECHILD) status_ = 0;
}

std::optional<int> ChildProcess::status() {
    reap(WNOHANG);
    return status_;
}

int ChildProcess::wait() {
    while (!status_) reap(0);
    return *status_;
}

void ChildProcess::signal(int number) const {
    if (!status_) kill(id_, number);
}

}  // namespace borough
