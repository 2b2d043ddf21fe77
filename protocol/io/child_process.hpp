#pragma once

#include <optional>
#include <string>
#include <vector>

namespace borough {

// The program that is running, even if its file has been replaced since.
inline constexpr const char* this_program = "/proc/self/exe";

struct ChildOptions {
    // Its standard streams are the parent's, but for those given here.
    int socket = -1;          // both input and output
    std::string output_path;  // replaced
    std::string log_path;     // standard error is added to it
    // Ctrl-C is then for the parent alone, and the child is killed if the thread that started it ends. It
    // inherits no files or ports but its standard streams.
    bool supervised = false;
};

// The destructor kills it if it still runs.
class ChildProcess {
public:
    // Statuses are as a shell gives them: this one, or 128 and the number of a signal, or the program's own.
    static constexpr int could_not_start = 127;

    // A program with no slash in its name is looked for in PATH.
    ChildProcess(const std::string& program, std::vector<std::string> arguments, const ChildOptions& options = {});
    ~ChildProcess();
    ChildProcess(const ChildProcess&) = delete;
    ChildProcess& operator=(const ChildProcess&) = delete;

    // Nothing while it runs.
    std::optional<int> status();
    int wait();
    // Does nothing once it has ended.
    void signal(int number) const;
    int id() const { return id_; }

private:
    void reap(int wait_flags);

    int id_ = 0;
    std::optional<int> status_;
};

}  // namespace borough
