#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>

#include "protocol/io/child_process.hpp"
#include "protocol/io/log.hpp"
#include "protocol/recording/blocks.hpp"
#include "tools/bisect/worker_protocol.hpp"

namespace borough {
namespace {

// The command may be a script that builds first, and prints as it goes.
constexpr std::chrono::seconds banner_silence{120};
constexpr size_t max_bytes_before_banner = size_t{16} << 20;

struct WorkerCommand {
    std::string name;  // for messages
    std::string program;
    std::vector<std::string> arguments;
    std::function<bool()> keep_waiting = [] { return true; };
};

// A program with a socket for its standard input and output.
class WorkerProcess {
public:
    explicit WorkerProcess(const WorkerCommand& command) {
        int ends[2];
        if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) throw BadInput("cannot make a socket");
        socket_ = ends[0];
        const timeval pause{.tv_usec = 100'000};
        for (const int option : {SO_RCVTIMEO, SO_SNDTIMEO})
            setsockopt(socket_, SOL_SOCKET, option, &pause, sizeof pause);
        // Another command may need the terminal, as ssh does for a password.
        const bool supervised = command.program == this_program;
        child_.emplace(command.program, command.arguments, ChildOptions{.socket = ends[1], .supervised = supervised});
        close(ends[1]);
    }
    ~WorkerProcess() { finish(); }

    int socket() const { return socket_; }
    void kill() const { child_->signal(SIGKILL); }

    // A worker ends when its input does. Says how it ended.
    std::string finish() {
        if (socket_ >= 0) close(socket_);
        socket_ = -1;
        constexpr int patience_ms = 2000;
        for (int waited_ms = 0; waited_ms < patience_ms && !child_->status(); waited_ms += 2) poll(nullptr, 0, 2);
        kill();
        const int status = child_->wait();
        return status > 128 && status < 128 + NSIG ? joined("was ended by signal ", status - 128)
                                                   : joined("ended with status ", status);
    }

private:
    int socket_ = -1;
    std::optional<ChildProcess> child_;
};

class RemoteSimulator : public Simulator {
public:
    explicit RemoteSimulator(WorkerCommand command) : command_(std::move(command)) {}

    const Origin& origin() override {
        if (!worker_) launch();
        return origin_;
    }

    Result<uint64_t> start(const RecordingHeader& header, const Checkpoint* from) override {
        if (!worker_ || is_used_) launch();
        is_used_ = true;
        if (header_packed_ != &header) {
            // The shortest recording that opens.
            header_blocks_.clear();
            append_header(header_blocks_, header, 0);
            append_checkpoint(header_blocks_, {});
            header_packed_ = &header;
        }
        const auto write = [&](Packer& out) { out.bytes(header_blocks_); };
        ask(WorkerCall::header, write, [](Unpacker&) {}).or_throw();
        return load(from);
    }

    Result<uint64_t> rewind(const Checkpoint& to) override { return load(&to); }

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
    void launch() {
        worker_.reset();
        worker_.emplace(command_);
        const std::optional<Bytes> greeting = find_banner() ? pipe().read() : std::nullopt;
        if (!greeting) {
            fail("without answering; it must start a build of this program, and \"bisect --worker\" is added to it");
        }
        Unpacker in(*greeting);
        const uint32_t newest = in.number32();
        const uint32_t oldest = in.number32();
        version_ = std::min(newest, newest_worker_protocol);
        if (version_ < std::max(oldest, oldest_worker_protocol)) {
            throw BadInput(joined(command_.name, " can be driven in versions ", oldest, " to ", newest,
                                  ", and this build drives in ", oldest_worker_protocol, " to ",
                                  newest_worker_protocol));
        }
        origin_ = unpack_origin(in);
        require_sense(in);
    }

    bool find_banner() const {
        std::function<bool()> in_time = for_at_most(banner_silence);
        std::string tail;
        for (size_t seen = 0; tail != worker_banner;) {
            char next = 0;
            const ssize_t got = read(worker_->socket(), &next, 1);
            if (got < 0 && (errno == EAGAIN || errno == EINTR) && in_time() && command_.keep_waiting()) continue;
            if (got != 1 || ++seen > max_bytes_before_banner) return false;
            if (next == '\n') in_time = for_at_most(banner_silence);
            if (tail.size() == worker_banner.size()) tail.erase(0, 1);
            tail += next;
        }
        return true;
    }

    Result<uint64_t> load(const Checkpoint* from) {
        uint64_t hash = 0;
        const auto write = [&](Packer& out) {
            out.number(from != nullptr ? 1 : 0);
            if (from != nullptr) pack(out, *from);
        };
        const Status done = ask(WorkerCall::start, write, [&](Unpacker& in) { hash = in.fixed(); });
        return done ? Result<uint64_t>(hash) : done.error();
    }

    FramePipe pipe() const { return {worker_.value().socket(), worker_->socket(), command_.keep_waiting}; }

    [[noreturn]] void fail(std::string_view when) {
        if (command_.keep_waiting()) throw BadInput(joined(command_.name, " ", worker_->finish(), " ", when));
        worker_->kill();
        throw BadInput(command_.name + " did not finish in time");
    }

    Status ask(WorkerCall request, FunctionRef<void(Packer&)> write, FunctionRef<void(Unpacker&)> read) {
        Bytes frame;
        Packer out(frame);
        out.number(version_);
        out.number(static_cast<uint8_t>(request));
        write(out);
        const std::optional<Bytes> answer =
            command_.keep_waiting() && pipe().write(frame) ? pipe().read() : std::nullopt;
        if (!answer) fail("in the middle of its work");
        Unpacker in(*answer);
        if (const std::string error = in.text(); !error.empty())
            return Error{command_.name + " says: " + printable(error)};
        read(in);
        require_sense(in);
        return {};
    }

    void require_sense(const Unpacker& in) const {
        if (in.failed()) throw BadInput(command_.name + " gave an answer that makes no sense");
    }

    WorkerCommand command_;
    std::optional<WorkerProcess> worker_;
    bool is_used_ = false;
    uint32_t version_ = 0;
    Origin origin_;
    const RecordingHeader* header_packed_ = nullptr;
    Bytes header_blocks_;
};

}  // namespace

std::unique_ptr<Simulator> remote_simulator(const std::string& command) {
    return std::make_unique<RemoteSimulator>(
        WorkerCommand{in_quotes(command), "/bin/sh", {"-c", command + " bisect --worker"}});
}

Simulators process_simulators(std::vector<std::string> options, uint32_t threads) {
    options.insert(options.end(), {"bisect", "--worker"});
    if (threads != 0) options.insert(options.end(), {"--threads", std::to_string(threads)});
    return [options = std::move(options)](const SimulatorOptions& wanted) -> std::unique_ptr<Simulator> {
        WorkerCommand command{"the process that makes ticks again", this_program, options};
        if (wanted.reloading == Reloading::each_tick) command.arguments.emplace_back("--check-restore");
        if (wanted.keep_waiting) command.keep_waiting = wanted.keep_waiting;
        return std::make_unique<RemoteSimulator>(std::move(command));
    };
}

}  // namespace borough
