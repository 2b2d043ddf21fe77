#pragma once

#include "server/http/server.hpp"

namespace borough::http {

struct HttpOptions {
    std::string address;  // empty for the default
    std::string secret_file;
};

// Null for the address "off". The default is 127.0.0.1:7780, or a free port if that is in use or `any_port` is set,
// so that servers can run side by side. Throws BadInput.
std::unique_ptr<Server> listen(const HttpOptions& options, bool any_port = false);

// What to open in a browser.
std::string page_url(const HttpOptions& options, const Server& server);

}  // namespace borough::http
