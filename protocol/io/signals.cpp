#include "protocol/io/signals.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <climits>
#include <csignal>
#include <cstdint>

namespace borough {

// A handler can take no lock, so entries are used again and never freed.
struct UnfinishedFile::Entry {
    enum class State : uint8_t { free, claimed, listed };

    bool claim_from(State expected) { return state.compare_exchange_strong(expected, State::claimed); }

    std::atomic<State> state = State::claimed;
    std::array<char, PATH_MAX> path{};
    Entry* next = nullptr;
};

namespace {

using UnfinishedEntry = UnfinishedFile::Entry;

std::atomic<uint32_t> signals_to_stop = 0;
std::atomic<UnfinishedEntry*> unfinished_files = nullptr;

UnfinishedEntry* claim_unfinished_entry() {
    for (UnfinishedEntry* entry = unfinished_files; entry != nullptr; entry = entry->next) {
        if (entry->claim_from(UnfinishedEntry::State::free)) return entry;
    }
    auto* added = new UnfinishedEntry;
    while (!unfinished_files.compare_exchange_weak(added->next, added)) continue;
    return added;
}

void remove_unfinished_files() {
    for (UnfinishedEntry* entry = unfinished_files; entry != nullptr; entry = entry->next) {
        if (!entry->claim_from(UnfinishedEntry::State::listed)) continue;
        struct stat status {};
        if (lstat(entry->path.data(), &status) == 0 && S_ISREG(status.st_mode)) unlink(entry->path.data());
    }
}

void end_by_signal(int signal) {
    remove_unfinished_files();
    // A shell stops its script only if the signal itself ended the program.
    std::signal(signal, SIG_DFL);
    sigset_t own;
    sigemptyset(&own);
    sigaddset(&own, signal);
    pthread_sigmask(SIG_UNBLOCK, &own, nullptr);
    std::raise(signal);
    // Only PID 1 comes this far.
    _exit(128 + signal);
}

void note_stop_signal(int signal) {
    if (signals_to_stop++ > 0 && signal == SIGINT) end_by_signal(signal);
}

void set_signal_handler(int signal, void (*handler)(int)) {
    struct sigaction action {};
    action.sa_handler = handler;
    action.sa_flags = SA_RESTART;
    for (const int held : {SIGINT, SIGTERM}) sigaddset(&action.sa_mask, held);
    sigaction(signal, &action, nullptr);
}

}  // namespace

void end_at_stop_signals() {
    for (const int signal : {SIGINT, SIGTERM}) {
        struct sigaction present {};
        sigaction(signal, nullptr, &present);
        if (present.sa_handler == SIG_DFL) set_signal_handler(signal, end_by_signal);
    }
}

void catch_stop_signals() {
    for (const int signal : {SIGINT, SIGTERM}) set_signal_handler(signal, note_stop_signal);
}

bool stop_requested() { return signals_to_stop > 0; }

bool stop_requested_again() { return signals_to_stop > 1; }

StopDeadline::StopDeadline(unsigned seconds) {
    set_signal_handler(SIGALRM, [](int) { end_by_signal(SIGTERM); });
    alarm(seconds);
}

StopDeadline::~StopDeadline() { alarm(0); }

UnfinishedFile::UnfinishedFile(const std::string& path) : entry_(claim_unfinished_entry()) {
    // A longer path cannot be opened, and its start might name another file.
    const size_t length = path.size() < entry_->path.size() ? path.size() : 0;
    path.copy(entry_->path.data(), length);
    entry_->path[length] = '\0';
    entry_->state = Entry::State::listed;
}

UnfinishedFile::~UnfinishedFile() {
    // This fails only if a handler has it, and then the process is ending.
    if (entry_->claim_from(Entry::State::listed)) entry_->state = Entry::State::free;
}

}  // namespace borough
