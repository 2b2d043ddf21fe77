#pragma once

// Large things, such as maps and checkpoints, in chunks on Channel::bulk.

#include <deque>
#include <memory>
#include <optional>

#include "protocol/transport/transport.hpp"
#include "sim/core/result.hpp"

namespace borough {

inline constexpr size_t blob_chunk_bytes = size_t{16} << 10;
// No more than about this is queued for a peer, so a slow one costs no memory and no time.
inline constexpr size_t blob_window_bytes = size_t{128} << 10;

// One for each peer. Blobs go out in the order of adding, and their bytes are shared, not copied.
class BlobSender {
public:
    void add(std::string_view kind, std::shared_ptr<const Bytes> bytes) {
        queue_.push_back({std::string(kind), std::move(bytes)});
    }
    void add(std::string_view kind, Bytes bytes) { add(kind, std::make_shared<const Bytes>(std::move(bytes))); }
    // Call it often: it sends what the window has room for.
    void pump(Transport& transport, PeerId peer);
    bool idle() const { return queue_.empty(); }

private:
    struct Outgoing {
        std::string kind;
        std::shared_ptr<const Bytes> bytes;
    };
    std::deque<Outgoing> queue_;
    size_t offset_ = 0;
};

struct Blob {
    std::string kind;
    Bytes bytes;
};

class BlobReceiver {
public:
    explicit BlobReceiver(size_t max_bytes) : max_bytes_(max_bytes) {}

    // Takes each message of Channel::bulk, and gives the blob with its last chunk. Any bytes are safe to pass, and
    // memory grows only with what has really arrived.
    Result<std::optional<Blob>> accept(ByteView message);

    // Of the blob that is under way.
    size_t received_bytes() const { return blob_.bytes.size(); }
    size_t expected_bytes() const { return size_; }

private:
    size_t max_bytes_;
    size_t size_ = 0;
    Blob blob_;
};

}  // namespace borough
