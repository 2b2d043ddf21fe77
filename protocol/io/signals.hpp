#pragma once

#include <string>

namespace borough {

// From now on Ctrl-C and SIGTERM remove every UnfinishedFile and end the process, even if it is PID 1, which gets
// no signal that it does not handle. A signal that is ignored or handled already stays so.
void end_at_stop_signals();

// From now on Ctrl-C and SIGTERM make stop_requested() true, and a second Ctrl-C ends the process at once.
void catch_stop_signals();
bool stop_requested();
bool stop_requested_again();

// After a request to stop, for work that cannot be interrupted: if this lasts so long, the process ends as at SIGTERM.
class StopDeadline {
public:
    explicit StopDeadline(unsigned seconds);
    ~StopDeadline();
    StopDeadline(const StopDeadline&) = delete;
    StopDeadline& operator=(const StopDeadline&) = delete;
};

// While this lasts, a signal that ends the process removes the file, unless that is a link, a pipe or a device.
class UnfinishedFile {
public:
    explicit UnfinishedFile(const std::string& path);
    ~UnfinishedFile();
    UnfinishedFile(const UnfinishedFile&) = delete;
    UnfinishedFile& operator=(const UnfinishedFile&) = delete;

    struct Entry;

private:
    Entry* entry_;
};

}  // namespace borough
