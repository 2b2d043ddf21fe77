#include "protocol/secure/secure_server.hpp"

#include <algorithm>
#include <set>
#include <unordered_map>

#include "protocol/secure/exchange.hpp"
#include "protocol/secure/sealed_transport.hpp"
#include "sim/core/text.hpp"

namespace borough {
namespace {

constexpr Time review_interval = std::chrono::milliseconds(250);

Goodbye bad_token(std::string text) { return {Goodbye::Reason::token, std::move(text)}; }

class SecureServer final : public SealedTransport {
public:
    SecureServer(std::unique_ptr<Transport> inner, SecureServerSettings settings)
        : SealedTransport(std::move(inner)), settings_(std::move(settings)) {
        if (settings_.counts == nullptr) settings_.counts = &unread_counts_;
    }

    void receive(Time now, FunctionRef<void(const TransportEvent&)> handle) override {
        inner().receive(now, [&](const TransportEvent& event) {
            if (event.kind == TransportEvent::Kind::connected) return arrive(event.peer, now);
            const auto found = guests_.find(event.peer);
            if (found == guests_.end()) return;
            PeerState& guest = found->second;
            if (event.kind == TransportEvent::Kind::disconnected) {
                if (guest.phase == Phase::proven) handle(event);
                forget(event.peer);
            } else if (guest.phase == Phase::knocking) {
                if (event.channel == Channel::control) take_knock(event.peer, guest, event.bytes);
            } else if (guest.phase != Phase::refused) {
                take_sealed(guest, event, handle);
            }
        });
        if (now >= next_review_) review(now);
    }

    const Identity* identity_of(PeerId peer) const override {
        const auto found = guests_.find(peer);
        return found != guests_.end() && found->second.phase == Phase::proven ? &found->second.ticket.identity
                                                                              : nullptr;
    }

private:
    enum class Phase : uint8_t { knocking, answered, proven, refused };

    struct PeerState {
        Time arrived;
        Phase phase = Phase::knocking;
        std::optional<Cipher> cipher;
        Ticket ticket;
    };

    Cipher* open_cipher(PeerId peer) override {
        const auto found = guests_.find(peer);
        return found != guests_.end() && found->second.phase == Phase::proven ? &*found->second.cipher : nullptr;
    }

    void arrive(PeerId peer, Time now) {
        if (guests_.size() + 1 >= settings_.max_peers && !unproven_.empty()) {
            const PeerId oldest = *unproven_.begin();
            inner().drop(oldest);
            forget(oldest);
        }
        guests_.emplace(peer, PeerState{now});
        unproven_.insert(peer);
    }

    void forget(PeerId peer) {
        guests_.erase(peer);
        unproven_.erase(peer);
    }

    bool has_all_its_connections(const Identity& identity) const {
        // Replicas are the operator's own, and all that mint their tokens have one account.
        if (identity.kind == TokenKind::replica) return false;
        const auto is_its = [&identity](const auto& entry) {
            const PeerState& guest = entry.second;
            return guest.phase == Phase::proven && guest.ticket.identity.kind == identity.kind &&
                   guest.ticket.identity.account == identity.account;
        };
        return std::ranges::count_if(guests_, is_its) >= max_connections_per_account;
    }

    Result<Ticket, Goodbye> judge(ByteView knock) const {
        const std::optional<uint8_t> version = knock_version(knock);
        if (!version) return bad_token("this server lets in only clients with a connect token");
        if (*version != exchange_version) {
            return Goodbye{Goodbye::Reason::protocol, "the client encrypts with version " + std::to_string(*version) +
                                                          ", and the server with " + std::to_string(exchange_version)};
        }
        std::optional<Ticket> ticket = open_ticket(settings_.key, ticket_in(knock));
        if (!ticket) return bad_token("the connect token is damaged, or was made with another key");
        if (const UnixTime ago = settings_.clock() - ticket->expires; ago.count() >= 0) {
            return bad_token("the connect token expired " + std::to_string(ago.count()) + " s ago");
        }
        if (!ticket->world.empty() && ticket->world != settings_.world) {
            return bad_token("the connect token is for another world, " + in_quotes(ticket->world));
        }
        if (has_all_its_connections(ticket->identity)) {
            return Goodbye{Goodbye::Reason::full, "this account has " + std::to_string(max_connections_per_account) +
                                                      " connections, its limit"};
        }
        return std::move(*ticket);
    }

    void take_knock(PeerId peer, PeerState& guest, ByteView knock) {
        Result<Ticket, Goodbye> ticket = judge(knock);
        if (!ticket) return refuse(peer, guest, ticket.error());
        std::optional<Answer> answer = answer_knock(knock, ticket->secret, new_private_key());
        if (!answer) return refuse(peer, guest, {Goodbye::Reason::misbehaviour, "the client's public key is unusable"});
        inner().send(peer, Channel::control, answer->message);
        guest = {guest.arrived, Phase::answered, std::move(answer->cipher), std::move(*ticket)};
    }

    void take_sealed(PeerState& guest, const TransportEvent& event, FunctionRef<void(const TransportEvent&)> handle) {
        Cipher& cipher = *guest.cipher;
        SecureCounts& counts = *settings_.counts;
        const uint64_t expected_before = cipher.datagrams_expected();
        const std::optional<OpenedFrame> opened = open_frame(cipher, event);
        if (!opened) {
            ++counts.rejected;
            return;
        }
        counts.datagrams_expected += cipher.datagrams_expected() - expected_before;
        counts.datagrams_opened += event.channel == Channel::datagram ? 1 : 0;
        // Another channel may overtake the proof, and proves as much.
        if (guest.phase == Phase::answered) {
            // Several may have knocked before any of them counted.
            if (has_all_its_connections(guest.ticket.identity)) {
                guest.phase = Phase::refused;
                return inner().drop(event.peer);
            }
            guest.phase = Phase::proven;
            unproven_.erase(event.peer);
            renew_if_due(event.peer, guest, settings_.clock());
            handle({TransportEvent::Kind::connected, event.peer});
        }
        if (opened->frame == FrameKind::message) handle({event.kind, event.peer, event.channel, opened->bytes});
    }

    void refuse(PeerId peer, PeerState& guest, const Goodbye& goodbye) {
        if (settings_.on_refusal) settings_.on_refusal(inner().address_of(peer), goodbye);
        guest.phase = Phase::refused;
        inner().send(peer, Channel::control, encode(goodbye));
        inner().disconnect(peer);
    }

    void review(Time now) {
        next_review_ = now + review_interval;
        const UnixTime date = settings_.clock();
        for (auto& [peer, guest] : guests_) {
            if (guest.phase == Phase::proven) {
                renew_if_due(peer, guest, date);
            } else if (guest.phase != Phase::refused && now - guest.arrived >= proof_timeout) {
                refuse(peer, guest, {Goodbye::Reason::misbehaviour, "no connect token was proved in time"});
            }
        }
    }

    // So that whoever is connected can connect again, here or to the next leader, however long ago it was let in.
    void renew_if_due(PeerId peer, PeerState& guest, UnixTime date) {
        if (guest.ticket.expires - date >= renewal_margin) return;
        const Result<ConnectToken> token =
            mint_token(settings_.key, {guest.ticket.identity, {}, guest.ticket.world, renewed_lifetime}, date);
        guest.ticket.expires = token->expires;
        send_frame(*guest.cipher, peer, Channel::control, token_bytes(*token), FrameKind::renewal);
    }

    SecureServerSettings settings_;
    SecureCounts unread_counts_;
    std::unordered_map<PeerId, PeerState> guests_;
    std::set<PeerId> unproven_;  // ids rise, so the oldest is first
    Time next_review_{};
};

}  // namespace

std::unique_ptr<Transport> secure_server(std::unique_ptr<Transport> inner, SecureServerSettings settings) {
    return std::make_unique<SecureServer>(std::move(inner), std::move(settings));
}

}  // namespace borough
