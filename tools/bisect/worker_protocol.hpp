#pragma once

// How one build drives another through its standard input and output. No file is shared, so the other may be behind
// qemu, a container or ssh.
//
// The worker writes `worker_banner`, then a frame with its newest and oldest versions and its Origin. From then on
// the driver sends a frame that starts with the version in use and a request, and the worker answers with a frame
// that starts with an error, empty if there is none. A frame is its size in 4 bytes, then that many.

#include "server/replication/simulator.hpp"

namespace borough {

inline constexpr std::string_view worker_banner = "borough bisect worker\n";
inline constexpr uint32_t newest_worker_protocol = 1;
inline constexpr uint32_t oldest_worker_protocol = 1;

// The numbers are those of the wire.
enum class WorkerCall : uint8_t { header = 1, start, run, probe, state };

class FramePipe {
public:
    // `keep_waiting` is asked whenever a socket's own time limit is reached.
    FramePipe(int in, int out, std::function<bool()> keep_waiting = {})
        : in_(in), out_(out), keep_waiting_(std::move(keep_waiting)) {}

    // Each is false or nothing once the other end has gone.
    bool write_raw(ByteView bytes) const;
    bool write(ByteView frame) const;
    std::optional<Bytes> read() const;

private:
    bool read_raw(Bytes& out, size_t size) const;
    bool may_retry() const;

    int in_;
    int out_;
    std::function<bool()> keep_waiting_;
};

// Runs `COMMAND bisect --worker` in a shell, anew for each start. It throws BadInput if that is not a build that can
// be driven.
std::unique_ptr<Simulator> remote_simulator(const std::string& command);

// Each is a process of this same program, with those options of every command, and is started only once it is needed.
// It has one thread for each core if `threads` is 0.
Simulators process_simulators(std::vector<std::string> options, uint32_t threads);

// Answers requests on standard input until it ends. Whatever else the process prints goes to standard error.
void work_for_driver(Simulator& simulator);

}  // namespace borough
