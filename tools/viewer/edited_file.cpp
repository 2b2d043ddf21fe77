#include "tools/viewer/edited_file.hpp"

#include <unistd.h>

#include <cstring>
#include <filesystem>
#include <mutex>

#include "content/scenario/document.hpp"
#include "protocol/io/file.hpp"
#include "protocol/io/signals.hpp"

namespace borough::viewer {
namespace {

namespace fs = std::filesystem;

Status write_draft(const std::string& draft, const std::string& bytes, const fs::path& original) {
    Result<OpenFile> file = OpenFile::create(draft, true);
    if (!file) return file.error();
    std::error_code absent;
    if (const fs::file_status status = fs::status(original, absent); !absent)
        fs::permissions(draft, status.permissions(), absent);
    const Status written = file->write({reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size()});
    return written ? file->sync() : written;
}

}  // namespace

Result<EditedFile> EditedFile::open(const std::string& path) {
    EditedFile file;
    file.path_ = path;
    std::error_code failure;
    const fs::file_type type = fs::status(path, failure).type();
    if (type == fs::file_type::not_found) {
        if (fs::is_directory(fs::absolute(path, failure).parent_path(), failure)) return file;
        return Error{"its folder does not exist"};
    }
    if (type != fs::file_type::regular) return Error{failure ? failure.message() : "it is not an ordinary file"};
    Result<std::string> bytes = read_file(path, scenario::max_file_bytes + 4);
    if (!bytes) return bytes.error();
    file.bytes_ = std::move(*bytes);
    return file;
}

bool EditedFile::has_changed() const {
    const Result<EditedFile> now = open(path_);
    return !now || now->bytes_ != bytes_;
}

Status EditedFile::save(const std::string& bytes) {
    // Two pages may save at once.
    static std::mutex saving;
    const std::scoped_lock lock(saving);
    std::error_code failure;
    const fs::path target = fs::weakly_canonical(path_, failure);
    if (failure) return Error{failure.message()};
    if (bytes_ && access(target.c_str(), W_OK) != 0 && errno != ENOENT) return Error{std::strerror(errno)};

    const std::string draft = target.string() + "." + std::to_string(getpid()) + ".part";
    const UnfinishedFile unfinished(draft);
    Status done = write_draft(draft, bytes, target);
    // Looked at last, to leave another writer the least time.
    if (done && has_changed()) done = Error{"the file has changed on disk since it was opened"};
    if (done && std::rename(draft.c_str(), target.c_str()) != 0) done = Error{std::strerror(errno)};
    if (done) bytes_ = bytes;
    fs::remove(draft, failure);
    return done;
}

}  // namespace borough::viewer
