#pragma once

#include <chrono>
#include <memory>
#include <string>

#include "sim/core/result.hpp"

namespace borough {

inline constexpr size_t max_rest_answer_bytes = size_t{32} << 20;

// Paths of PEM files, each of which may be empty.
struct TlsFiles {
    std::string authority;
    std::string certificate;
    std::string key;
};

struct WebAddress {
    std::string url;  // with no user, password or final slash
    std::string user;
    std::string password;
};

// An http:// or https:// address. No error repeats the text, which may hold a password.
Result<WebAddress> parse_web_address(const std::string& typed);

// Sends JSON over HTTP or HTTPS, and keeps its connections. It uses no proxy and follows no redirection.
// One thread at a time.
class RestClient {
public:
    explicit RestClient(std::chrono::milliseconds timeout, const TlsFiles& tls = {});

    // The answer's body. Any status but 2xx is an error. A GET sends no body.
    Result<std::string> call(const char* method, const std::string& url, const std::string& json);
    // Of the last call, or 0 if it had no answer.
    long last_status() const { return last_status_; }
    // The header's value for every later call.
    void set_authorization(const std::string& value);

private:
    std::shared_ptr<void> headers_;
    std::shared_ptr<void> curl_;
    long last_status_ = 0;
};

}  // namespace borough
