#pragma once

#include <atomic>
#include <list>
#include <thread>

#include "tools/viewer/session.hpp"

namespace borough::viewer {

inline constexpr size_t max_pages = 8;
inline constexpr size_t max_page_request_bytes = 4096;

// Adds the page and its WebSocket to a server that has not started, and runs a session for each page that opens.
class Pages {
public:
    // `max_request_bytes` limits one message from a page.
    Pages(http::Server& server, OpenSession open, size_t max_request_bytes = max_page_request_bytes);
    // Stops the server, and waits for the sessions to end.
    ~Pages();
    Pages(const Pages&) = delete;
    Pages& operator=(const Pages&) = delete;

private:
    struct Page {
        std::atomic<bool> ended = false;
        std::jthread thread;
    };

    void admit(const std::shared_ptr<http::Socket>& socket);
    void converse(http::Socket& socket) const;

    http::Server& server_;
    OpenSession open_;
    std::list<Page> pages_;  // belongs to the server's thread
};

}  // namespace borough::viewer
