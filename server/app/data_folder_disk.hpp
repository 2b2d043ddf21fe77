#pragma once

#include <atomic>
#include <mutex>

#include "protocol/recording/recording_store.hpp"
#include "protocol/recording/series.hpp"

namespace borough {

struct Retention {
    double days = 30;
    double gigabytes = 10;
};

// A data folder's use of its disk: it writes durably, prunes recordings, and makes room when the disk is full.
// Any thread may call it but the tick's, since it waits for the disk.
class DataFolderDisk final : public RecordingStore {
public:
    // Throws if the folder of recordings cannot be made or listed.
    DataFolderDisk(const std::string& folder, Retention retention);

    // Oldest first.
    Result<std::vector<SeriesFile>> recordings() const { return rotated_files(series_); }
    // Keeps the file that the world was recovered from, and those after it, until a new one has begun.
    void keep_from(uint32_t number);
    // After a power cut the file is the old one or the new one.
    Status replace(const std::string& path, std::string_view text);
    // Never waits.
    uint64_t reserve_bytes() const { return reserve_bytes_; }

    Result<OpenFile> begin_file(ByteView opening, Need need) override;
    Status append(OpenFile& file, ByteView blocks, Need need) override;
    void tidy() override;
    uint64_t full_file_bytes() const override { return most_bytes_ / 8; }

private:
    // With no `need`, no room is made for it.
    Result<OpenFile> write_new(const std::string& path, ByteView bytes, std::optional<Need> need);
    // These need the mutex.
    bool make_room(uint64_t bytes, Need need);
    bool delete_oldest();
    void prune();
    void fill_reserve();
    bool release_reserve(uint64_t bytes);

    std::string folder_;
    std::string series_;
    std::string reserve_path_;
    Retention retention_;
    uint64_t most_bytes_;
    uint64_t full_reserve_bytes_ = 0;
    uint32_t last_number_ = 0;  // the recorder's own

    std::mutex mutex_;
    uint32_t first_needed_ = 0;
    bool is_short_of_room_ = false;
    std::atomic<uint64_t> reserve_bytes_ = 0;
};

}  // namespace borough
