#pragma once

#include <memory>

#include "server/http/guard.hpp"
#include "server/http/socket.hpp"

namespace borough::http {

// Answers one request. Any thread may call it, at any later time, even after the server has gone. It never waits.
using Reply = std::function<void(Response)>;

// Has `handle` or `open`. Both are called on the server's own thread, which they must not hold up.
struct Endpoint {
    std::string method = "GET";  // which takes HEAD too
    std::string path;
    // A BadInput that it throws is answered with status 400.
    std::function<void(const Request&, const Reply&)> handle;
    // Takes a WebSocket.
    std::function<void(const Request&, std::shared_ptr<Socket>)> open;
    size_t max_bytes = 64 << 10;  // of a body, or of one message of a WebSocket
    bool needs_secret = true;     // false suits a health probe
};

// The route that takes a request, of which only the head has been read, or else the answer to it.
Result<const Endpoint*, Response> choose_endpoint(const std::vector<Endpoint>& endpoints, const Guard& guard,
                                                  const Request& request);

Response too_large(const Endpoint& endpoint);

}  // namespace borough::http
