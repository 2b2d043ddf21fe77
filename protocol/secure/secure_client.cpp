#include "protocol/secure/secure_client.hpp"

#include "protocol/messages/handshake.hpp"
#include "protocol/secure/exchange.hpp"
#include "protocol/secure/sealed_transport.hpp"

namespace borough {
namespace {

constexpr Time answer_timeout = std::chrono::seconds(10);

class SecureClient final : public SealedTransport {
public:
    SecureClient(std::unique_ptr<Transport> inner, std::shared_ptr<ConnectToken> token)
        : SealedTransport(std::move(inner)), token_(std::move(token)) {}

    void receive(Time now, FunctionRef<void(const TransportEvent&)> handle) override {
        inner().receive(now, [&](const TransportEvent& event) {
            if (event.kind == TransportEvent::Kind::connected) return knock(event.peer, now);
            if (event.kind == TransportEvent::Kind::disconnected) {
                waiting_.reset();
                return handle(event);
            }
            if (cipher_) return take_sealed(event, handle);
            if (waiting_ && event.channel == Channel::control) take_answer(event, handle);
        });
        if (waiting_ && now >= waiting_->due) {
            inner().drop(waiting_->peer);
            waiting_.reset();
        }
    }

private:
    struct Waiting {
        PeerId peer;
        Time due;
        Secret private_key;
        Secret secret;  // a copy, as another connection may renew the token meanwhile
        Bytes knock;
    };

    Cipher* open_cipher(PeerId /*peer*/) override { return cipher_ ? &*cipher_ : nullptr; }

    void knock(PeerId peer, Time now) {
        const Secret private_key = new_private_key();
        waiting_ = {peer, now + answer_timeout, private_key, token_->secret, make_knock(*token_, private_key)};
        inner().send(peer, Channel::control, waiting_->knock);
    }

    void take_answer(const TransportEvent& event, FunctionRef<void(const TransportEvent&)> handle) {
        cipher_ = accept_answer(event.bytes, waiting_->knock, waiting_->secret, waiting_->private_key);
        waiting_.reset();
        if (cipher_) send_frame(*cipher_, event.peer, Channel::control, {}, FrameKind::proof);
        handle({TransportEvent::Kind::connected, event.peer});
        if (cipher_) return;
        // Anybody could have sent it, so nothing but a reason and its text goes up.
        const Goodbye said =
            read_goodbye(event.bytes)
                .value_or(Goodbye{Goodbye::Reason::token,
                                  "the server could not show that it has the key of the connect token"});
        const Bytes refusal = encode(Goodbye{said.reason, said.text});
        handle({TransportEvent::Kind::message, event.peer, Channel::control, refusal});
        inner().disconnect(event.peer);
    }

    void take_sealed(const TransportEvent& event, FunctionRef<void(const TransportEvent&)> handle) {
        const std::optional<OpenedFrame> opened = open_frame(*cipher_, event);
        if (!opened) return;
        if (opened->frame == FrameKind::message) return handle({event.kind, event.peer, event.channel, opened->bytes});
        if (opened->frame != FrameKind::renewal) return;
        if (std::optional<ConnectToken> renewed = read_token(opened->bytes)) {
            renewed->servers = std::move(token_->servers);
            *token_ = std::move(*renewed);
        }
    }

    std::shared_ptr<ConnectToken> token_;
    std::optional<Waiting> waiting_;
    std::optional<Cipher> cipher_;
};

}  // namespace

std::unique_ptr<Transport> secure_client(std::unique_ptr<Transport> inner, std::shared_ptr<ConnectToken> token) {
    return std::make_unique<SecureClient>(std::move(inner), std::move(token));
}

}  // namespace borough
