#pragma once

#include "protocol/io/file.hpp"

namespace borough {

// Where a recording is kept that must survive a power cut and a full disk. A Recorder calls it on its writing thread.
class RecordingStore {
public:
    // The last of the room is kept for what the world cannot be recovered without.
    enum class Need : uint8_t { optional, vital };

    virtual ~RecordingStore() = default;

    // The next file, which appears with all of its opening on disk or not at all.
    virtual Result<OpenFile> begin_file(ByteView opening, Need need) = 0;
    // After an error the file is as it was.
    virtual Status append(OpenFile& file, ByteView blocks, Need need) = 0;
    // After each checkpoint.
    virtual void tidy() = 0;
    // A file of this size is ended at its next checkpoint.
    virtual uint64_t full_file_bytes() const = 0;
};

}  // namespace borough
