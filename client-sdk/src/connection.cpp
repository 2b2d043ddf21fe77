#include "client-sdk/src/connection.hpp"

#include <algorithm>

namespace borough::sdk {
namespace {

constexpr Time redial_pause = std::chrono::milliseconds(250);

}  // namespace

Connection::Connection(std::vector<ServerCandidate> candidates, Time timeout) : timeout_(timeout) {
    for (ServerCandidate& candidate : candidates) {
        server_.append(attempts_.empty() ? "" : ", ").append(candidate.name);
        attempts_.push_back({std::move(candidate)});
    }
}

void Connection::receive(Time now, FunctionRef<void(const TransportEvent&)> handle) {
    for (Attempt& attempt : attempts_) {
        const bool is_unwanted = open_ != nullptr ? &attempt != open_ : attempt.is_spent || is_closed_;
        if (is_unwanted) drop(attempt);
        if (open_ == nullptr && !is_closed_) dial_if_due(attempt, now);
        if (!attempt.transport) continue;
        attempt.transport->receive(now, [&](const TransportEvent& event) {
            if (attempt.is_spent) return;
            if (event.kind == TransportEvent::Kind::connected) {
                open_ = &attempt;
                peer_ = event.peer;
                server_ = attempt.candidate.name;
            }
            if (open_ == &attempt) return handle(event);
            attempt.is_spent = true;
            attempt.next_dial = now + redial_pause;
        });
    }
}

void Connection::dial_if_due(Attempt& attempt, Time now) {
    if (attempt.is_given_up || now < attempt.next_dial) return;
    drop(attempt);
    attempt.next_dial = now + timeout_;
    Result<std::unique_ptr<Transport>> transport = attempt.candidate.dial();
    if (transport) {
        attempt.transport = std::move(*transport);
        has_dialled_ = true;
    } else {
        dial_failure_ = transport.error();
        attempt.is_given_up = true;
    }
}

void Connection::drop(Attempt& attempt) {
    attempt.is_spent = false;
    if (!attempt.transport) return;
    earlier_traffic_.sent_bytes += attempt.transport->traffic().sent_bytes;
    earlier_traffic_.received_bytes += attempt.transport->traffic().received_bytes;
    attempt.transport.reset();
}

void Connection::send(Channel channel, ByteView bytes) {
    if (open_ != nullptr) open_->transport->send(peer_, channel, bytes);
}

void Connection::flush(Time now) {
    for (Attempt& attempt : attempts_) {
        if (attempt.transport) attempt.transport->flush(now);
    }
}

void Connection::hang_up(Time now, Redial redial) {
    if (open_ == nullptr) return;
    for (Attempt& attempt : attempts_) {
        attempt.is_spent = true;
        attempt.next_dial = now;
    }
    open_->transport->disconnect(peer_);
    open_->next_dial = now + redial_pause;
    open_->is_given_up = redial == Redial::not_this_candidate;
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

bool Connection::has_candidates_left() const {
    return std::ranges::any_of(attempts_, [](const Attempt& attempt) { return !attempt.is_given_up; });
}

Traffic Connection::traffic() const {
    Traffic all = earlier_traffic_;
    for (const Attempt& attempt : attempts_) {
        if (!attempt.transport) continue;
        all.sent_bytes += attempt.transport->traffic().sent_bytes;
        all.received_bytes += attempt.transport->traffic().received_bytes;
    }
    return all;
}

}  // namespace borough::sdk
