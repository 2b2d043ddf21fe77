#include "tools/bisect/worker_protocol.hpp"

#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>

#include "protocol/recording/recording.hpp"

namespace borough {
namespace {

class BisectWorker {
public:
    explicit BisectWorker(Simulator& simulator) : simulator_(simulator) {}

    // Throws BadInput.
    void answer(Unpacker& in, Packer& out) {
        const uint32_t version = in.number32();
        if (version < oldest_worker_protocol || version > newest_worker_protocol)
            throw BadInput("the version is unknown");
        switch (static_cast<WorkerCall>(in.number())) {
            case WorkerCall::header: return take_header(in.copied_bytes());
            case WorkerCall::start: return start(in, out);
            case WorkerCall::run:
                return out.list(simulator_.run(ticks_of(in)), [&](uint64_t hash) { out.fixed(hash); });
            case WorkerCall::probe: {
                const Probe other_side = unpack_probe(in);
                return pack(out, simulator_.probe(ticks_of(in).front(), other_side.hashes));
            }
            case WorkerCall::state: return pack(out, simulator_.state());
        }
        throw BadInput("the request is unknown");
    }

private:
    static std::vector<TickRecord> ticks_of(Unpacker& in) {
        std::vector<TickRecord> ticks = unpack_ticks(in);
        if (ticks.empty()) throw BadInput("the ticks make no sense");
        return ticks;
    }

    void take_header(Bytes recording) { header_ = Recording::from_bytes(std::move(recording)).or_throw().header(); }

    void start(Unpacker& in, Packer& out) {
        const bool from_checkpoint = in.number() != 0;
        const Checkpoint from = from_checkpoint ? unpack_checkpoint(in) : Checkpoint{};
        if (in.failed() || header_.map == nullptr) throw BadInput("there is nothing to start from");
        out.fixed(simulator_.start(header_, from_checkpoint ? &from : nullptr).or_throw());
    }

    Simulator& simulator_;
    RecordingHeader header_;
};

}  // namespace

bool FramePipe::may_retry() const { return errno == EINTR || (errno == EAGAIN && keep_waiting_ && keep_waiting_()); }

bool FramePipe::write_raw(ByteView bytes) const {
    while (!bytes.empty()) {
        ssize_t put = send(out_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
        if (put < 0 && errno == ENOTSOCK) put = ::write(out_, bytes.data(), bytes.size());
        if (put < 0 && !may_retry()) return false;
        if (put > 0) bytes = bytes.subspan(static_cast<size_t>(put));
    }
    return true;
}

bool FramePipe::write(ByteView frame) const {
    Bytes size;
    Packer(size).fixed(frame.size(), 4);
    return write_raw(size) && write_raw(frame);
}

// Memory grows with what arrives, and not with what a size claims.
bool FramePipe::read_raw(Bytes& out, size_t size) const {
    constexpr size_t piece = size_t{1} << 20;
    for (size_t done = 0; done < size;) {
        if (done == out.size()) out.resize(std::min(size, done + piece));
        const ssize_t got = ::read(in_, out.data() + done, out.size() - done);
        if (got == 0 || (got < 0 && !may_retry())) return false;
        if (got > 0) done += static_cast<size_t>(got);
    }
    return true;
}

std::optional<Bytes> FramePipe::read() const {
    Bytes size;
    Bytes frame;
    if (!read_raw(size, 4) || !read_raw(frame, Unpacker(size).fixed(4))) return std::nullopt;
    return frame;
}

void work_for_driver(Simulator& simulator) {
    // Someone hunting a desync is likely to have put a printf in a system.
    const FramePipe pipe(STDIN_FILENO, dup(STDOUT_FILENO));
    dup2(STDERR_FILENO, STDOUT_FILENO);

    Bytes greeting;
    Packer introduction(greeting);
    introduction.number(newest_worker_protocol);
    introduction.number(oldest_worker_protocol);
    pack(introduction, simulator.origin());
    if (!pipe.write_raw(Bytes(worker_banner.begin(), worker_banner.end())) || !pipe.write(greeting)) return;

    BisectWorker worker(simulator);
    while (const std::optional<Bytes> request = pipe.read()) {
        Unpacker in(*request);
        Bytes answer;
        Packer out(answer);
        try {
            out.text("");
            worker.answer(in, out);
        } catch (const BadInput& error) {
            answer.clear();
            out.text(error.what());
        }
        if (!pipe.write(answer)) return;
    }
}

}  // namespace borough
