#pragma once

// HTTP and WebSocket on a thread of their own. Only routes are served: nothing here reads a file.

#include "server/http/connection_table.hpp"
#include "server/http/routes.hpp"

namespace borough::http {

inline constexpr size_t max_head_bytes = 16 << 10;
// For a request to arrive, for its answer to be made, and for that to be read.
inline constexpr std::chrono::seconds usual_patience{30};

class Server {
public:
    // Opens the port, and answers nothing until start(). Only a loopback address may go without a secret.
    static Result<std::unique_ptr<Server>> listen(Address address, std::string secret = {},
                                                  std::chrono::milliseconds patience = usual_patience);
    ~Server();

    Address address() const;
    // Before start().
    void add(Endpoint endpoint);
    void start();
    // Closes every connection. Once it returns no route is called, so call it before what they use is destroyed.
    void stop();

    struct Parts;
    explicit Server(std::unique_ptr<Parts> parts);

private:
    std::unique_ptr<Parts> parts_;
};

}  // namespace borough::http
