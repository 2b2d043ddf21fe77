#include "server/app/data_folder_disk.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <utility>

#include "protocol/io/log.hpp"
#include "protocol/io/signals.hpp"
#include "sim/core/text.hpp"
#include "sim/state/packing.hpp"

namespace borough {
namespace {

namespace fs = std::filesystem;

constexpr uint64_t max_reserve_bytes = uint64_t{32} << 20;
constexpr uint64_t disk_block_bytes = 4096;
// So that the names sort as their numbers do.
constexpr size_t number_digits = 8;
// The one before the newest has the world as it was before a restart or an upgrade.
constexpr size_t files_always_kept = 2;

uint64_t size_or_zero(const std::string& path) {
    std::error_code absent;
    const uint64_t size = fs::file_size(path, absent);
    return absent ? 0 : size;
}

double days_since_written(const std::string& path) {
    std::error_code absent;
    const fs::file_time_type written = fs::last_write_time(path, absent);
    if (absent) return 0;
    return std::chrono::duration<double, std::chrono::days::period>(fs::file_time_type::clock::now() - written).count();
}

bool delete_recording(const std::string& path, std::string_view why) {
    std::error_code failed;
    fs::remove(path, failed);
    if (failed) {
        log_warning("cannot delete ", in_quotes(path), ": ", failed.message());
    } else {
        log_info("deleted ", in_quotes(path), ", as ", why);
    }
    return !failed;
}

// Makes the file, if it can.
bool lacks_room_to_create(const std::string& path) {
    const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    if (file < 0) return errno == ENOSPC || errno == EDQUOT;
    close(file);
    return false;
}

}  // namespace

DataFolderDisk::DataFolderDisk(const std::string& folder, Retention retention)
    : folder_(folder),
      series_(fs::path(folder) / "recordings" / "world.replay"),
      reserve_path_(fs::path(folder) / "reserve"),
      retention_(retention),
      most_bytes_(static_cast<uint64_t>(retention.gigabytes * 1e9)),
      reserve_bytes_(size_or_zero(reserve_path_)) {
    make_folders(fs::path(series_).parent_path()).or_throw();
    const std::vector<SeriesFile> files = recordings().or_throw();
    if (!files.empty()) last_number_ = files.back().number;
    std::error_code unknown;
    full_reserve_bytes_ = std::min({max_reserve_bytes, fs::space(folder, unknown).capacity / 8, most_bytes_ / 8});
}

void DataFolderDisk::keep_from(uint32_t number) {
    const std::scoped_lock lock(mutex_);
    first_needed_ = number;
}

Status DataFolderDisk::replace(const std::string& path, std::string_view text) {
    // Room that is made here is of no use to a file on another disk.
    std::error_code unknown;
    const bool is_here = fs::equivalent(fs::path(path).parent_path(), folder_, unknown);
    const Result<OpenFile> written =
        write_new(path, text_bytes(text), is_here ? std::optional(Need::vital) : std::nullopt);
    return written ? Status{} : written.error();
}

Result<OpenFile> DataFolderDisk::begin_file(ByteView opening, Need need) {
    if (last_number_ == UINT32_MAX) return Error{"the recordings have run out of numbers"};
    const std::string path = rotated_path(series_, last_number_ + 1, number_digits);
    Result<OpenFile> file = write_new(path, opening, need);
    if (file) keep_from(++last_number_);
    // If only the folder's sync failed, recovery would take this file for the newest.
    if (!file) std::remove(path.c_str());
    return file;
}

// A draft that kill -9 leaves has the name of the next start's, which takes its place.
Result<OpenFile> DataFolderDisk::write_new(const std::string& path, ByteView bytes, std::optional<Need> need) {
    const std::string draft = path + ".part";
    const UnfinishedFile unfinished(draft);
    while (need && lacks_room_to_create(draft)) {
        const std::scoped_lock lock(mutex_);
        if (!make_room(disk_block_bytes, *need)) break;
    }
    Result<OpenFile> file = OpenFile::create(draft, true);
    if (!file) return file;
    Status done = need ? append(*file, bytes, *need) : file->write(bytes);
    if (done) done = file->move_to(path);
    if (done) return file;
    std::remove(draft.c_str());
    return done.error();
}

Status DataFolderDisk::append(OpenFile& file, ByteView blocks, Need need) {
    const uint64_t size = file.size();
    for (;;) {
        Status written = file.write(blocks);
        if (written) return written;
        if (!file.cut_to(size) || !file.lacks_room()) return written;
        const std::scoped_lock lock(mutex_);
        if (!make_room(blocks.size() + disk_block_bytes, need)) return written;
    }
}

void DataFolderDisk::tidy() {
    const std::scoped_lock lock(mutex_);
    prune();
    fill_reserve();
    if (!is_short_of_room_ || reserve_bytes_ < full_reserve_bytes_) return;
    is_short_of_room_ = false;
    log_info("the disk of ", in_quotes(folder_), " has room again");
}

// The reserve goes piece by piece, or whatever is filling the disk would take it all. Its first half sees a short
// spell through with no loss of history.
bool DataFolderDisk::make_room(uint64_t bytes, Need need) {
    if (!std::exchange(is_short_of_room_, true)) {
        log_warning("the disk of ", in_quotes(folder_),
                    " is full; recording goes on in the folder's reserve, and then in place of its oldest recordings");
    }
    if (reserve_bytes_ >= full_reserve_bytes_ / 2 + bytes) return release_reserve(bytes);
    if (!delete_oldest()) return need == Need::vital && release_reserve(bytes);
    fill_reserve();
    return true;
}

bool DataFolderDisk::delete_oldest() {
    const Result<std::vector<SeriesFile>> files = recordings();
    if (!files || files->empty() || files->front().number >= first_needed_) return false;
    return delete_recording(files->front().path, "the disk is full");
}

void DataFolderDisk::prune() {
    const Result<std::vector<SeriesFile>> files = recordings();
    if (!files) return log_warning(files.error().message);
    uint64_t total = 0;
    for (const SeriesFile& file : *files) total += size_or_zero(file.path);
    for (size_t i = 0; i + files_always_kept < files->size() && (*files)[i].number < first_needed_; ++i) {
        const std::string& path = (*files)[i].path;
        const bool is_old = days_since_written(path) > retention_.days;
        if (!is_old && total <= most_bytes_) return;
        const uint64_t size = size_or_zero(path);
        if (!delete_recording(path, is_old ? "it is older than --keep-days" : "the recordings exceed --keep-gigabytes"))
            return;
        total -= size;
    }
}

void DataFolderDisk::fill_reserve() {
    if (reserve_bytes_ > full_reserve_bytes_) release_reserve(reserve_bytes_ - full_reserve_bytes_);
    if (reserve_bytes_ == full_reserve_bytes_) return;
    const int file = open(reserve_path_.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    if (file < 0) return;
    // In steps, so as to get what there is if that is not all.
    const uint64_t step = std::max(full_reserve_bytes_ / 32, disk_block_bytes);
    while (reserve_bytes_ < full_reserve_bytes_) {
        const uint64_t more = std::min(step, full_reserve_bytes_ - reserve_bytes_);
        if (posix_fallocate(file, static_cast<off_t>(reserve_bytes_), static_cast<off_t>(more)) != 0) break;
        reserve_bytes_ += more;
    }
    close(file);
}

bool DataFolderDisk::release_reserve(uint64_t bytes) {
    const uint64_t held = size_or_zero(reserve_path_);
    const uint64_t left = held - std::min(bytes, held);
    std::error_code failed;
    fs::resize_file(reserve_path_, left, failed);
    reserve_bytes_ = failed ? held : left;
    return !failed && left < held;
}

}  // namespace borough
