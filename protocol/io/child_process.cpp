#include "protocol/io/child_process.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>

#include "sim/core/result.hpp"

namespace borough {

ChildProcess::ChildProcess(const std::string& program, std::vector<std::string> arguments,
                           const ChildOptions& options) {
    arguments.insert(arguments.begin(), program == this_program ? "borough" : program);
    std::vector<char*> words(arguments.size() + 1);
    for (size_t i = 0; i < arguments.size(); ++i) words[i] = arguments[i].data();
    id_ = fork();
    if (id_ < 0) throw BadInput("cannot start another process");
    if (id_ != 0) return;
    if (options.supervised) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        setpgid(0, 0);
    }
    if (options.socket >= 0) {
        dup2(options.socket, STDIN_FILENO);
        dup2(options.socket, STDOUT_FILENO);
    }
    constexpr int to_write = O_WRONLY | O_CREAT | O_CLOEXEC;
    if (!options.output_path.empty()) dup2(open(options.output_path.c_str(), to_write | O_TRUNC, 0644), STDOUT_FILENO);
    if (!options.log_path.empty()) dup2(open(options.log_path.c_str(), to_write | O_APPEND, 0644), STDERR_FILENO);
    execvp(program.c_str(), words.data());
    _exit(could_not_start);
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
