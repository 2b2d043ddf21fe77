#include "protocol/io/output_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <utility>

#include "protocol/io/signals.hpp"
#include "sim/core/result.hpp"
#include "sim/core/text.hpp"
#include "sim/state/packing.hpp"

namespace borough {
namespace {

[[noreturn]] void fail_to_write(const std::string& path, int cause) {
    if (path == "-" && cause == EPIPE) throw ReaderGone();
    throw BadInput("cannot write " + (path == "-" ? "to standard output" : in_quotes(path)) + ": " +
                   std::strerror(cause));
}

bool is_plain_or_absent(std::filesystem::file_status status) {
    return std::filesystem::is_regular_file(status) || !std::filesystem::exists(status);
}

}  // namespace

OutputFile::OutputFile(std::string path)
    : path_(std::move(path)), file_(path_ == "-" ? stdout : std::fopen(path_.c_str(), "wbe")) {
    if (file_ == nullptr) fail();
}

OutputFile::~OutputFile() {
    if (file_ != nullptr && file_ != stdout) std::fclose(file_);
}

void OutputFile::write(std::string_view text) {
    BOROUGH_ASSERT(file_ != nullptr);
    if (!text.empty() && std::fwrite(text.data(), 1, text.size(), file_) != text.size()) fail();
}

void OutputFile::close() {
    if (file_ != nullptr && std::fflush(file_) != 0) fail();
    std::FILE* closing = std::exchange(file_, nullptr);
    if (closing != nullptr && closing != stdout && std::fclose(closing) != 0) fail();
}

void OutputFile::fail() const { fail_to_write(path_, errno); }

void write_whole_file(const std::string& path, std::string_view contents) {
    std::error_code ignored;
    // Renaming would replace a link, a pipe or a device, so those are written in place.
    if (path == "-" || !is_plain_or_absent(std::filesystem::symlink_status(path, ignored))) {
        OutputFile file(path);
        file.write(contents);
        return file.close();
    }
    const std::string draft = path + "." + std::to_string(getpid()) + ".part";
    const UnfinishedFile unfinished(draft);
    std::FILE* file = std::fopen(draft.c_str(), "wbe");
    if (file == nullptr) fail_to_write(path, errno);
    const bool written = contents.empty() || std::fwrite(contents.data(), 1, contents.size(), file) == contents.size();
    if (std::fclose(file) == 0 && written && std::rename(draft.c_str(), path.c_str()) == 0) return;
    const int cause = errno;
    std::remove(draft.c_str());
    fail_to_write(path, cause);
}

void write_whole_file(const std::string& path, ByteView contents) { write_whole_file(path, bytes_text(contents)); }

void write_secret_file(const std::string& path, std::string_view text) {
    const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (file < 0 && errno == EEXIST) {
        throw BadInput(in_quotes(path) +
                       " exists. Replacing a key voids its tokens, so remove the file first if you mean to");
    }
    const UnfinishedFile unfinished(file >= 0 ? path : "");
    const bool written =
        file >= 0 && write(file, text.data(), text.size()) == static_cast<ssize_t>(text.size()) && fsync(file) == 0;
    const int cause = errno;
    if (file >= 0) close(file);
    if (written) return;
    if (file >= 0) unlink(path.c_str());
    fail_to_write(path, cause);
}

bool same_file(const std::string& a, const std::string& b) {
    namespace fs = std::filesystem;
    std::error_code failed;
    if (a.empty() || b.empty() || a == "-" || b == "-" || !is_plain_or_absent(fs::status(a, failed))) return false;
    if (fs::equivalent(a, b, failed)) return true;
    const fs::path first = fs::weakly_canonical(fs::absolute(a, failed), failed);
    return !first.empty() && first == fs::weakly_canonical(fs::absolute(b, failed), failed);
}

}  // namespace borough
