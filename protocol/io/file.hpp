#pragma once

#include <string>

#include "sim/core/result.hpp"
#include "sim/state/schema.hpp"

namespace borough {

// An open file, unbuffered: what write() has accepted survives the death of the process.
class OpenFile {
public:
    static Result<OpenFile> read(const std::string& path);
    // "-" is standard output. A file that exists needs `force`, and one that is being recorded is never replaced.
    static Result<OpenFile> create(const std::string& path, bool force);

    OpenFile() = default;
    OpenFile(OpenFile&& other) noexcept { *this = std::move(other); }
    OpenFile& operator=(OpenFile&& other) noexcept;
    ~OpenFile();

    explicit operator bool() const { return descriptor_ >= 0; }
    uint64_t size() const;
    // Whether some process has it open from create().
    bool being_written() const;
    // Fills all of `out`, or is false.
    bool read_at(uint64_t offset, std::span<uint8_t> out) const;
    Status write(ByteView bytes);
    // Waits until the disk has it.
    Status sync();
    // Whether the last write failed for a full disk or quota.
    bool lacks_room() const { return lacks_room_; }
    // Writing goes on from there.
    Status cut_to(uint64_t size);
    // Waits until the disk has all of it under that name, in place of any file that had it.
    Status move_to(const std::string& path);

private:
    OpenFile(int descriptor, std::string path) : descriptor_(descriptor), path_(std::move(path)) {}

    int descriptor_ = -1;
    std::string path_;
    bool lacks_room_ = false;
};

bool file_exists(const std::string& path);

// Waits until the disk has the file's name.
Status sync_folder_of(const std::string& path);
// With any that are missing above it, and waits for the disk.
Status make_folders(const std::string& path);

// The start of a file or a pipe, as a std::string or Bytes. The error is a reason, such as "No such file or directory".
template <class Buffer = std::string>
Result<Buffer> read_file(const std::string& path, size_t most_bytes);

}  // namespace borough
