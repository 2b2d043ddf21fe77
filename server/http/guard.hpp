#pragma once

// Who may use the HTTP port.

#include "protocol/transport/address.hpp"
#include "server/http/message.hpp"

namespace borough::http {

inline constexpr size_t min_secret_bytes = 16;
inline constexpr size_t max_secret_bytes = 256;

// The secret in a file's text, without the space round it.
Result<std::string> parse_secret(std::string_view text);

class Guard {
public:
    // An empty secret is for loopback only.
    Guard(std::string secret, uint16_t port);

    // What to answer in place of the route, or nothing to let the request through. A page opened as "/?secret=..."
    // is answered with a cookie and sent on to its plain address.
    std::optional<Response> intercept(const Request& request, bool needs_secret) const;

private:
    bool is_secret(std::optional<std::string_view> offered) const;

    std::string secret_;
    std::string cookie_;  // has the port in its name, as a host's ports share their cookies
};

}  // namespace borough::http
