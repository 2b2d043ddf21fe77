#include "protocol/io/file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <fstream>
#include <system_error>

#include "sim/core/text.hpp"

namespace borough {
namespace {

Error file_error(std::string_view doing, const std::string& path) {
    const std::string cause = std::generic_category().message(errno);
    return {"cannot " + std::string(doing) + " " + in_quotes(path) + ": " + cause};
}

bool is_plain_file(int descriptor) {
    struct stat facts {};
    return fstat(descriptor, &facts) == 0 && S_ISREG(facts.st_mode);
}

struct flock whole_file_lock() {
    struct flock lock {};
    lock.l_type = F_WRLCK;
    return lock;
}

}  // namespace

Result<OpenFile> OpenFile::read(const std::string& path) {
    // Without O_NONBLOCK, opening a pipe would wait for a writer.
    OpenFile file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK), path);
    if (!file) return file_error("read", path);
    if (!is_plain_file(file.descriptor_)) return Error{in_quotes(path) + " is not a plain file"};
    return file;
}

Result<OpenFile> OpenFile::create(const std::string& path, bool force) {
    if (path == "-") return OpenFile(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0), path);
    struct stat facts {};
    const bool holds_nothing = stat(path.c_str(), &facts) == 0 && !S_ISREG(facts.st_mode);
    OpenFile file(open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC | (force || holds_nothing ? 0 : O_EXCL), 0666),
                  path);
    if (!file && errno == EEXIST) return Error{in_quotes(path) + " exists; --force overwrites it"};
    if (!file) return file_error("write", path);
    if (!is_plain_file(file.descriptor_)) return file;
    struct flock lock = whole_file_lock();
    if (fcntl(file.descriptor_, F_OFD_SETLK, &lock) != 0 && errno == EAGAIN) {
        return Error{in_quotes(path) + " is still being written"};
    }
    if (ftruncate(file.descriptor_, 0) != 0) return file_error("write", path);
    return file;
}

OpenFile& OpenFile::operator=(OpenFile&& other) noexcept {
    std::swap(descriptor_, other.descriptor_);
    std::swap(path_, other.path_);
    return *this;
}

OpenFile::~OpenFile() {
    if (descriptor_ >= 0) close(descriptor_);
}

uint64_t OpenFile::size() const {
    struct stat facts {};
    return fstat(descriptor_, &facts) == 0 ? static_cast<uint64_t>(facts.st_size) : 0;
}

bool OpenFile::being_written() const {
    struct flock lock = whole_file_lock();
    return fcntl(descriptor_, F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
}

bool OpenFile::read_at(uint64_t offset, std::span<uint8_t> out) const {
    for (size_t done = 0; done < out.size();) {
        const ssize_t got = pread(descriptor_, out.data() + done, out.size() - done, static_cast<off_t>(offset + done));
        if (got == 0 || (got < 0 && errno != EINTR)) return false;
        if (got > 0) done += static_cast<size_t>(got);
    }
    return true;
}

Status OpenFile::write(ByteView bytes) {
    while (!bytes.empty()) {
        const ssize_t put = ::write(descriptor_, bytes.data(), bytes.size());
        lacks_room_ = put < 0 && (errno == ENOSPC || errno == EDQUOT);
        if (put < 0 && errno != EINTR) return file_error("write", path_);
        if (put > 0) bytes = bytes.subspan(static_cast<size_t>(put));
    }
    return {};
}

Status OpenFile::sync() {
    if (is_plain_file(descriptor_) && fdatasync(descriptor_) != 0) return file_error("write", path_);
    return {};
}

Status OpenFile::cut_to(uint64_t size) {
    const auto end = static_cast<off_t>(size);
    if (ftruncate(descriptor_, end) != 0 || lseek(descriptor_, end, SEEK_SET) < 0) return file_error("write", path_);
    return {};
}

Status OpenFile::move_to(const std::string& path) {
    if (Status synced = sync(); !synced) return synced;
    if (std::rename(path_.c_str(), path.c_str()) != 0) return file_error("write", path);
    path_ = path;
    return sync_folder_of(path);
}

Status sync_folder_of(const std::string& path) {
    const std::string parent = std::filesystem::path(path).parent_path();
    const std::string folder = parent.empty() ? "." : parent;
    const int descriptor = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    // EINVAL is from a file system that has no way to sync a folder.
    const bool is_synced = descriptor >= 0 && (fsync(descriptor) == 0 || errno == EINVAL);
    Status status = is_synced ? Status{} : file_error("sync", folder);
    if (descriptor >= 0) close(descriptor);
    return status;
}

Status make_folders(const std::string& path) {
    std::filesystem::path folder;
    for (const std::filesystem::path& name : std::filesystem::path(path)) {
        folder /= name;
        std::error_code absent;
        if (std::filesystem::is_directory(folder, absent)) continue;
        if (std::filesystem::exists(folder, absent)) return Error{in_quotes(folder.string()) + " is not a folder"};
        // Another server may be making it too.
        if (mkdir(folder.c_str(), 0777) != 0 && errno != EEXIST) return file_error("make the folder", folder);
        if (Status synced = sync_folder_of(folder); !synced) return synced;
    }
    return {};
}

bool file_exists(const std::string& path) { return access(path.c_str(), F_OK) == 0; }

template <class Buffer>
Result<Buffer> read_file(const std::string& path, size_t most_bytes) {
    std::ifstream file(path, std::ios::binary);
    Buffer bytes;
    std::error_code has_no_size;
    const size_t size = std::filesystem::file_size(path, has_no_size);
    // With a byte to spare, the first read of an ordinary file finds its end.
    const size_t block = has_no_size ? size_t{1} << 16 : size + 1;
    while (file && bytes.size() < most_bytes) {
        const size_t filled = bytes.size();
        bytes.resize(std::min(filled + block, most_bytes));
        file.read(reinterpret_cast<char*>(&bytes[filled]), static_cast<std::streamsize>(bytes.size() - filled));
        bytes.resize(filled + static_cast<size_t>(file.gcount()));
    }
    if (!file.is_open() || file.bad()) return Error{std::generic_category().message(errno)};
    return bytes;
}

template Result<std::string> read_file(const std::string&, size_t);
template Result<Bytes> read_file(const std::string&, size_t);

}  // namespace borough
