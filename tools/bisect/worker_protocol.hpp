#pragma once

// How one build drives another through its standard input and output. No file is shared, so the other may be behind
// qemu, a container or ssh.
//
// The worker writes `worker_banner`, then a frame with its newest and oldest versions and its Origin. From then on
// the driver sends a frame that starts with the version in use and a request, and the worker answers with a frame
// that starts with an error, empty if there is none. A frame is its size in 4 bytes, then that many.

#include "tools/bisect/simulator.hpp"

namespace borough {

inline constexpr std::string_view worker_banner = "borough bisect worker\n";
inline constexpr uint32_t newest_worker_protocol = 1;
inline constexpr uint32_t oldest_worker_protocol = 1;

// The numbers are those of the wire.
enum class WorkerCall : uint8_t { header = 1, start, run, probe, state };

class FramePipe {
public:
    FramePipe(int in, int out) : in_(in), out_(out) {}

    // Each is false or nothing once the other end has gone.
    bool write_raw(ByteView bytes) const;
    bool write(ByteView frame) const;
    std::optional<Bytes> read() const;

private:
    bool read_raw(Bytes& out, size_t size) const;

    int in_;
    int out_;
};

// Runs `COMMAND bisect --worker` in a shell. Throws BadInput if what it starts is not a build that can be driven.
std::unique_ptr<Simulator> remote_simulator(const std::string& command);

// Answers requests on standard input until it ends. Whatever else the process prints goes to standard error.
void work_for_driver(Simulator& simulator);

}  // namespace borough
