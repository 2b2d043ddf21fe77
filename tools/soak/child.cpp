#include "tools/soak/child.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <utility>

#include "sim/core/result.hpp"

namespace borough::soak {

Child::Child(std::string stem, std::vector<std::string> arguments) : stem_(std::move(stem)) {
    arguments.insert(arguments.begin(), "borough");
    std::vector<char*> words(arguments.size() + 1);
    for (size_t i = 0; i < arguments.size(); ++i) words[i] = arguments[i].data();
    const std::string out = stem_ + ".json";
    const std::string log = stem_ + ".log";
    id_ = fork();
    if (id_ < 0) throw BadInput("cannot start another process");
    if (id_ != 0) return;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    // Ctrl-C is for the parent alone, which ends its children in order.
    setpgid(0, 0);
    dup2(open(out.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0644), STDOUT_FILENO);
    dup2(open(log.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0644), STDERR_FILENO);
    execv("/proc/self/exe", words.data());
    _exit(127);
}

Child::~Child() {
    if (status_) return;
    kill(id_, SIGKILL);
    waitpid(id_, nullptr, 0);
}

std::optional<int> Child::status() {
    int raw = 0;
    if (!status_ && waitpid(id_, &raw, WNOHANG) == id_)
        status_ = WIFEXITED(raw) ? WEXITSTATUS(raw) : 128 + WTERMSIG(raw);
    return status_;
}

void Child::terminate() const {
    if (!status_) kill(id_, SIGTERM);
}

}  // namespace borough::soak
