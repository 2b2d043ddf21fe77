#pragma once

#include <chrono>
#include <memory>
#include <string>

#include "sim/core/result.hpp"

namespace borough {

inline constexpr size_t max_rest_answer_bytes = size_t{4} << 20;

// Paths of PEM files, each of which may be empty.
struct TlsFiles {
    std::string authority;
    std::string certificate;
    std::string key;
};

// Sends JSON over HTTP or HTTPS, and keeps its connections. It uses no proxy and follows no redirection.
// One thread at a time.
class RestClient {
public:
    explicit RestClient(std::chrono::milliseconds timeout, const TlsFiles& tls = {});

    // The answer's body. Any status but 2xx is an error.
    Result<std::string> call(const char* method, const std::string& url, const std::string& json);

private:
    std::shared_ptr<void> headers_;
    std::shared_ptr<void> curl_;
};

}  // namespace borough
