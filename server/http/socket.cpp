#include "server/http/socket.hpp"

#include <utility>

namespace borough::http {
namespace {

// Empty messages take room too.
size_t queued_size(const std::string& bytes) { return bytes.size() + 64; }

}  // namespace

void Socket::send(std::string bytes, bool is_binary) {
    std::unique_lock lock(mutex_);
    if (!open_) return;
    if (unsent_bytes_ > max_unsent_bytes) {
        out_.clear();
        lock.unlock();
        return close();
    }
    unsent_bytes_ += queued_size(bytes);
    out_.push_back({std::move(bytes), is_binary});
    lock.unlock();
    wake_();
}

std::optional<std::string> Socket::receive(std::chrono::milliseconds wait) {
    std::unique_lock lock(mutex_);
    arrived_.wait_for(lock, wait, [this] { return !in_.empty() || !open_; });
    if (in_.empty() || !open_) return std::nullopt;
    std::string bytes = std::move(in_.front());
    in_.pop_front();
    unread_bytes_ -= queued_size(bytes);
    return bytes;
}

void Socket::close() {
    if (const std::scoped_lock lock(mutex_); !std::exchange(open_, false)) return;
    arrived_.notify_all();
    wake_();
}

bool Socket::is_open() const {
    const std::scoped_lock lock(mutex_);
    return open_;
}

void Socket::deliver(std::string bytes) {
    std::unique_lock lock(mutex_);
    if (!open_) return;
    unread_bytes_ += queued_size(bytes);
    in_.push_back(std::move(bytes));
    const bool flooded = unread_bytes_ > max_unread_bytes;
    lock.unlock();
    arrived_.notify_one();
    if (flooded) close();
}

std::optional<Socket::Message> Socket::next_to_send() {
    const std::scoped_lock lock(mutex_);
    if (out_.empty()) return std::nullopt;
    Message message = std::move(out_.front());
    out_.pop_front();
    unsent_bytes_ -= queued_size(message.bytes);
    return message;
}

}  // namespace borough::http
