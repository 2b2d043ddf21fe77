#pragma once

#include <cstdio>
#include <exception>
#include <string>
#include <string_view>

#include "sim/state/schema.hpp"

namespace borough {

// Whoever read standard output has stopped, as `head` does. The program ends without a message.
class ReaderGone : public std::exception {};

// A file to write, or standard output for "-". Any failure throws BadInput with the file and the cause.
class OutputFile {
public:
    explicit OutputFile(std::string path);
    ~OutputFile();
    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;

    void write(std::string_view text);
    // Call it: a full disk may show only now, and the destructor cannot report that.
    void close();

private:
    [[noreturn]] void fail() const;

    std::string path_;
    std::FILE* file_;
};

// A reader sees the old file or the whole new one, and a failure leaves the old one. Takes "-" too.
void write_whole_file(const std::string& path, std::string_view contents);
void write_whole_file(const std::string& path, ByteView contents);

// Readable by its owner alone from the start, and never over another file or through a link.
void write_secret_file(const std::string& path, std::string_view text);

// Whether two paths lead to one ordinary file, which need not exist yet.
bool same_file(const std::string& a, const std::string& b);

}  // namespace borough
