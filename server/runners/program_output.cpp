#include "server/runners/program_output.hpp"

#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cerrno>

#include "protocol/io/child_process.hpp"
#include "protocol/io/log.hpp"

namespace borough {
namespace {

Result<Bytes> read_to_end(int socket, const OutputLimits& limits) {
    const timeval patience{.tv_sec = limits.silence_seconds};
    setsockopt(socket, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    Bytes bytes;
    std::array<uint8_t, 65536> piece{};
    while (bytes.size() <= limits.bytes) {
        const ssize_t got = read(socket, piece.data(), piece.size());
        if (got == 0) return bytes;
        if (got > 0) bytes.insert(bytes.end(), piece.begin(), piece.begin() + got);
        if (got < 0 && errno != EINTR) return Error{joined("does not answer in ", limits.silence_seconds, " s")};
    }
    return Error{joined("prints more than ", limits.bytes, " bytes")};
}

}  // namespace

Result<ProgramOutput> output_of(const std::string& program, std::vector<std::string> arguments,
                                const OutputLimits& limits) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) return Error{"cannot be given a socket"};
    shutdown(ends[0], SHUT_WR);
    ChildProcess child(program, std::move(arguments), {.socket = ends[1], .supervised = true});
    close(ends[1]);
    Result<Bytes> bytes = read_to_end(ends[0], limits);
    close(ends[0]);
    if (!bytes) return bytes.error();
    return ProgramOutput{child.wait(), std::move(*bytes)};
}

}  // namespace borough
