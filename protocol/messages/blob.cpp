#include "protocol/messages/blob.hpp"

#include <utility>

#include "protocol/messages/envelope.hpp"

namespace borough {

void BlobSender::pump(Transport& transport, PeerId peer) {
    while (!queue_.empty() && transport.queued_bytes(peer) < blob_window_bytes) {
        const Outgoing& blob = queue_.front();
        const size_t size = std::min(blob_chunk_bytes, blob.bytes->size() - offset_);
        flatbuffers::FlatBufferBuilder builder(size + 512);
        const auto kind = offset_ == 0 ? builder.CreateString(blob.kind) : 0;
        const auto bytes = size > 0 ? builder.CreateVector(blob.bytes->data() + offset_, size) : 0;
        const auto chunk = wire::CreateChunk(builder, kind, blob.bytes->size(), offset_, bytes);
        if (!transport.send(peer, Channel::bulk, seal_envelope(builder, chunk))) return;
        offset_ += size;
        if (offset_ < blob.bytes->size()) continue;
        queue_.pop_front();
        offset_ = 0;
    }
}

Result<std::optional<Blob>> BlobReceiver::accept(ByteView message) {
    const wire::Message* opened = open_envelope(message);
    if (opened == nullptr) return Error{"a chunk is damaged"};
    const wire::Chunk* chunk = opened->body_as_Chunk();
    if (chunk == nullptr) return std::optional<Blob>{};
    if (chunk->size() > max_bytes_) {
        return Error{"a transfer of " + std::to_string(chunk->size()) + " bytes is over the limit of " +
                     std::to_string(max_bytes_)};
    }
    if (blob_.bytes.empty()) {
        blob_.kind = short_text(chunk->kind());
        size_ = static_cast<size_t>(chunk->size());
    }
    const ByteView bytes = view_of(chunk->bytes());
    if (chunk->size() != size_ || chunk->offset() != blob_.bytes.size() || bytes.size() > size_ - blob_.bytes.size()) {
        return Error{"a chunk does not continue the one before it"};
    }
    blob_.bytes.insert(blob_.bytes.end(), bytes.begin(), bytes.end());
    if (blob_.bytes.size() < size_) return std::optional<Blob>{};
    size_ = 0;
    return std::optional(std::exchange(blob_, {}));
}

}  // namespace borough
