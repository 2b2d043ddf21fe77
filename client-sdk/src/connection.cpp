#include "client-sdk/src/connection.hpp"

#include <algorithm>

namespace borough::sdk {
namespace {

constexpr Time redial_pause = std::chrono::milliseconds(250);

}  // namespace

Connection::Connection(std::vector<ServerCandidate> routes, Time patience) : patience_(patience) {
    for (ServerCandidate& route : routes) {
        server_.append(lines_.empty() ? "" : ", ").append(route.name);
        lines_.push_back({std::move(route)});
    }
}

void Connection::receive(Time now, FunctionRef<void(const TransportEvent&)> handle) {
    for (Attempt& line : lines_) {
        if (open_ != nullptr ? &line != open_ : line.is_spent || is_closed_) drop(line);
        if (open_ == nullptr && !is_closed_) dial_if_due(line, now);
        if (!line.transport) continue;
        line.transport->receive(now, [&](const TransportEvent& event) {
            if (line.is_spent) return;
            if (event.kind == TransportEvent::Kind::connected) {
                open_ = &line;
                peer_ = event.peer;
                server_ = line.route.name;
            }
            if (open_ == &line) return handle(event);
            line.is_spent = true;
            line.next_dial = now + redial_pause;
        });
    }
}

void Connection::dial_if_due(Attempt& line, Time now) {
    if (line.is_given_up || now < line.next_dial) return;
    drop(line);
    line.next_dial = now + patience_;
    Result<std::unique_ptr<Transport>> transport = line.route.dial();
    if (transport) {
        line.transport = std::move(*transport);
        has_dialled_ = true;
    } else {
        dial_failure_ = transport.error();
        line.is_given_up = true;
    }
}

void Connection::drop(Attempt& line) {
    line.is_spent = false;
    if (!line.transport) return;
    earlier_traffic_.sent_bytes += line.transport->traffic().sent_bytes;
    earlier_traffic_.received_bytes += line.transport->traffic().received_bytes;
    line.transport.reset();
}

void Connection::send(Channel channel, ByteView bytes) {
    if (open_ != nullptr) open_->transport->send(peer_, channel, bytes);
}

void Connection::flush(Time now) {
    for (Attempt& line : lines_) {
        if (line.transport) line.transport->flush(now);
    }
}

void Connection::hang_up(Time now, Redial redial) {
    if (open_ == nullptr) return;
    for (Attempt& line : lines_) {
        line.is_spent = true;
        line.next_dial = now;
    }
    open_->transport->disconnect(peer_);
    open_->next_dial = now + redial_pause;
    open_->is_given_up = redial == Redial::not_this_route;
    open_ = nullptr;
}

void Connection::close() {
    is_closed_ = true;
    if (open_ != nullptr) open_->transport->disconnect(peer_);
}

void Connection::linger(Time end) {
    while (open_ != nullptr && open_->transport->queued_bytes(peer_) > 0 && steady_time() < end) {
        open_->transport->wait(std::chrono::milliseconds(5));
        open_->transport->receive(steady_time(), [](const TransportEvent&) {});
    }
}

bool Connection::has_routes_left() const {
    return std::ranges::any_of(lines_, [](const Attempt& line) { return !line.is_given_up; });
}

Traffic Connection::traffic() const {
    Traffic all = earlier_traffic_;
    for (const Attempt& line : lines_) {
        if (!line.transport) continue;
        all.sent_bytes += line.transport->traffic().sent_bytes;
        all.received_bytes += line.transport->traffic().received_bytes;
    }
    return all;
}

}  // namespace borough::sdk
