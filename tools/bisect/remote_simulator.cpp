#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <csignal>

#include "protocol/io/child_process.hpp"
#include "protocol/io/log.hpp"
#include "protocol/recording/blocks.hpp"
#include "tools/bisect/worker_protocol.hpp"

namespace borough {
namespace {

// The command may be a script that builds first, and prints as it goes.
constexpr int banner_silence_seconds = 120;
constexpr size_t max_bytes_before_banner = size_t{16} << 20;

// A shell command with a socket for its standard input and output.
class WorkerProcess {
public:
    explicit WorkerProcess(const std::string& command) {
        int ends[2];
        if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) throw BadInput("cannot make a socket");
        socket_ = ends[0];
        shell_.emplace("/bin/sh", std::vector<std::string>{"-c", command}, ChildOptions{.socket = ends[1]});
        close(ends[1]);
    }
    ~WorkerProcess() { finish(); }

    int socket() const { return socket_; }

    // A worker ends when its input does. Says how it ended.
    std::string finish() {
        if (socket_ >= 0) close(socket_);
        socket_ = -1;
        constexpr int patience_ms = 2000;
        for (int waited_ms = 0; waited_ms < patience_ms && !shell_->status(); waited_ms += 2) poll(nullptr, 0, 2);
        shell_->signal(SIGKILL);
        const int status = shell_->wait();
        return status > 128 && status < 128 + NSIG ? joined("was ended by signal ", status - 128)
                                                   : joined("ended with status ", status);
    }

private:
    int socket_ = -1;
    std::optional<ChildProcess> shell_;
};

class RemoteSimulator : public Simulator {
public:
    explicit RemoteSimulator(const std::string& command)
        : name_(in_quotes(command)), child_(command + " bisect --worker"), pipe_(child_.socket(), child_.socket()) {
        const std::optional<Bytes> greeting = find_banner() ? pipe_.read() : std::nullopt;
        if (!greeting) {
            throw BadInput(joined(name_, " ", child_.finish(),
                                  " without answering; it must start a build of this "
                                  "program, and \"bisect --worker\" is added to it"));
        }
        Unpacker in(*greeting);
        const uint32_t newest = in.number32();
        const uint32_t oldest = in.number32();
        version_ = std::min(newest, newest_worker_protocol);
        if (version_ < std::max(oldest, oldest_worker_protocol)) {
            throw BadInput(joined(name_, " can be driven in versions ", oldest, " to ", newest,
                                  ", and this build drives in ", oldest_worker_protocol, " to ",
                                  newest_worker_protocol));
        }
        origin_ = unpack_origin(in);
        require_sense(in);
    }

    const Origin& origin() const override { return origin_; }

    Result<uint64_t> start(const RecordingHeader& header, const Checkpoint* from) override {
        if (header_sent_ != &header) {
            // The shortest recording that opens.
            Bytes recording;
            append_header(recording, header, 0);
            append_checkpoint(recording, {});
            ask(
                WorkerCall::header, [&](Packer& out) { out.bytes(recording); }, [](Unpacker&) {})
                .or_throw();
            header_sent_ = &header;
        }
        uint64_t hash = 0;
        const auto write = [&](Packer& out) {
            out.number(from != nullptr ? 1 : 0);
            if (from != nullptr) pack(out, *from);
        };
        const Status done = ask(WorkerCall::start, write, [&](Unpacker& in) { hash = in.fixed(); });
        return done ? Result<uint64_t>(hash) : done.error();
    }

    std::vector<uint64_t> run(std::span<const TickRecord> ticks) override {
        std::vector<uint64_t> hashes;
        const auto read = [&](Unpacker& in) {
            in.list(hashes, [&] { return in.fixed(); });
            in.require(hashes.size() == ticks.size());
        };
        ask(
            WorkerCall::run, [&](Packer& out) { pack(out, ticks); }, read)
            .or_throw();
        return hashes;
    }

    Probe probe(const TickRecord& tick, std::span<const SystemHash> other_side) override {
        Probe found;
        const auto write = [&](Packer& out) {
            pack(out, Probe{{other_side.begin(), other_side.end()}});
            pack(out, std::span(&tick, 1));
        };
        ask(WorkerCall::probe, write, [&](Unpacker& in) { found = unpack_probe(in); }).or_throw();
        return found;
    }

    Checkpoint state() override {
        Checkpoint found;
        ask(
            WorkerCall::state, [](Packer&) {}, [&](Unpacker& in) { found = unpack_checkpoint(in); })
            .or_throw();
        return found;
    }

private:
    bool find_banner() const {
        std::string tail;
        for (size_t seen = 0; tail != worker_banner; ++seen) {
            pollfd waiting{child_.socket(), POLLIN, 0};
            char next = 0;
            if (seen > max_bytes_before_banner || poll(&waiting, 1, banner_silence_seconds * 1000) != 1 ||
                read(child_.socket(), &next, 1) != 1) {
                return false;
            }
            if (tail.size() == worker_banner.size()) tail.erase(0, 1);
            tail += next;
        }
        return true;
    }

    Status ask(WorkerCall request, FunctionRef<void(Packer&)> write, FunctionRef<void(Unpacker&)> read) {
        Bytes frame;
        Packer out(frame);
        out.number(version_);
        out.number(static_cast<uint8_t>(request));
        write(out);
        const std::optional<Bytes> answer = pipe_.write(frame) ? pipe_.read() : std::nullopt;
        if (!answer) throw BadInput(joined(name_, " ", child_.finish(), " in the middle of its work"));
        Unpacker in(*answer);
        if (const std::string error = in.text(); !error.empty()) return Error{name_ + " says: " + printable(error)};
        read(in);
        require_sense(in);
        return {};
    }

    void require_sense(const Unpacker& in) const {
        if (in.failed()) throw BadInput(name_ + " gave an answer that makes no sense");
    }

    std::string name_;
    WorkerProcess child_;
    FramePipe pipe_;
    uint32_t version_ = 0;
    Origin origin_;
    const RecordingHeader* header_sent_ = nullptr;
};

}  // namespace

std::unique_ptr<Simulator> remote_simulator(const std::string& command) {
    return std::make_unique<RemoteSimulator>(command);
}

}  // namespace borough
