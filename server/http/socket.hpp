#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <optional>
#include <string>

namespace borough::http {

// A peer that sends more than is read, or reads less than is sent, by this much is disconnected.
inline constexpr size_t max_unread_bytes = 16 << 20;
inline constexpr size_t max_unsent_bytes = 256 << 20;

// A WebSocket, as two queues that any thread may use.
class Socket {
public:
    struct Message {
        std::string bytes;
        bool is_binary = false;
    };

    // `wake` tells the network's thread that there is something to do.
    explicit Socket(std::function<void()> wake) : wake_(std::move(wake)) {}

    // Never waits. Text must be UTF-8.
    void send(std::string bytes, bool is_binary = false);
    // Nothing if the time passes or the socket closes first.
    std::optional<std::string> receive(std::chrono::milliseconds wait);
    // What was sent before is still delivered.
    void close();
    bool is_open() const;

    // These two are for the network's thread.
    void deliver(std::string bytes);
    std::optional<Message> next_to_send();

private:
    std::function<void()> wake_;
    mutable std::mutex mutex_;
    std::condition_variable arrived_;
    std::deque<std::string> in_;
    std::deque<Message> out_;
    size_t unread_bytes_ = 0;
    size_t unsent_bytes_ = 0;
    bool open_ = true;
};

}  // namespace borough::http
