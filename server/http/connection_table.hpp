#pragma once

// Keeps the number of connections bounded, in such a way that those who say nothing cannot keep anybody out.

#include <array>
#include <cstdint>
#include <functional>
#include <list>

namespace borough::http {

// Both of those that wait for their peers, and of those that are being served.
inline constexpr size_t max_connections = 256;

// That, or less, so that both sorts together leave half of the process's descriptors free.
size_t affordable_connections();

// What a connection is waiting for.
enum class Awaiting : uint8_t {
    request,  // or anything else from a peer that has not passed the guard
    body,
    reader,  // of its answer
    server,  // to answer it; or it is a WebSocket. These are never closed to make room
};

class ConnectionTable {
public:
    // One connection's. The table must outlive it.
    class Place {
    public:
        Place(ConnectionTable& table, std::function<void()> close) : table_(table), close_(std::move(close)) {}
        ~Place() { leave(); }
        Place(const Place&) = delete;
        Place& operator=(const Place&) = delete;

        // May close another connection.
        void await(Awaiting what);
        void leave();

    private:
        friend ConnectionTable;

        ConnectionTable& table_;
        std::function<void()> close_;
        std::list<Place*>* queue_ = nullptr;
        std::list<Place*>::iterator position_;
    };

    explicit ConnectionTable(size_t limit) : limit_(limit) {}

    bool can_serve_another() const { return served_.size() < limit_; }

private:
    void make_room();

    size_t limit_;
    // The oldest first.
    std::array<std::list<Place*>, static_cast<size_t>(Awaiting::server)> waiting_;
    std::list<Place*> served_;
};

}  // namespace borough::http
