#pragma once

namespace borough {

// From now on Ctrl-C and SIGTERM make stop_requested() true, and a second Ctrl-C ends the process at once.
void catch_stop_signals();
bool stop_requested();
bool stop_requested_again();

}  // namespace borough
