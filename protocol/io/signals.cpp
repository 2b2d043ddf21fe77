#include "protocol/io/signals.hpp"

#include <atomic>
#include <csignal>
#include <cstdint>

namespace borough {
namespace {

std::atomic<uint32_t> signals_to_stop = 0;

void note_stop_signal(int signal) {
    if (signals_to_stop++ > 0 && signal == SIGINT) {
        std::signal(SIGINT, SIG_DFL);
        std::raise(SIGINT);
    }
}

}  // namespace

void catch_stop_signals() {
    struct sigaction action {};
    action.sa_handler = note_stop_signal;
    action.sa_flags = SA_RESTART;
    for (const int signal : {SIGINT, SIGTERM}) sigaction(signal, &action, nullptr);
}

bool stop_requested() { return signals_to_stop > 0; }

bool stop_requested_again() { return signals_to_stop > 1; }

}  // namespace borough
