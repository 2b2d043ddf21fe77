#include "borough/client.hpp"

#include "client-sdk/src/session.hpp"
#include "protocol/transport/udp.hpp"

namespace borough::sdk {
namespace {

LinkFaults faults_of(const SimulatedLink& link) {
    const auto duration = [](float ms) {
        return Time(ms > 0 ? static_cast<int64_t>(std::min(ms, 60'000.0F) * 1000) : 0);
    };
    return {.loss = link.loss, .delay = duration(link.delay_ms), .jitter = duration(link.jitter_ms)};
}

std::unique_ptr<Session> dial(std::string_view text, const Options& options) {
    const Result<Address> address = Address::resolve(text);
    if (!address) return std::make_unique<Session>(CloseReason::bad_address, address.error().message);
    auto transport = connect_udp(*address, {.faults = faults_of(options.link), .fault_seed = options.link.seed});
    if (!transport) {
        return std::make_unique<Session>(address->port == 0 ? CloseReason::bad_address : CloseReason::failed,
                                         transport.error().message);
    }
    return std::make_unique<Session>(std::move(*transport), options.name, address->text());
}

}  // namespace

Client::Client(std::string_view address, const Options& options) : session_(dial(address, options)) {}
Client::~Client() = default;
Client::Client(Client&& other) noexcept = default;
Client& Client::operator=(Client&& other) noexcept = default;

void Client::update() { session_->update(steady_time()); }
void Client::set_input(const Input& input) { session_->set_input(input); }
void Client::close() { session_->close(); }
State Client::state() const { return session_->state(); }
CloseReason Client::close_reason() const { return session_->close_reason(); }
const std::string& Client::close_message() const { return session_->close_message(); }
std::span<const Entity> Client::entities() const { return session_->entities(); }
const Entity* Client::self() const { return session_->self(); }
std::span<const Entity> Client::latest_entities() const { return session_->latest_entities(); }
uint32_t Client::tick() const { return session_->tick(); }
uint32_t Client::tick_rate() const { return session_->tick_rate(); }
Stats Client::stats() const { return session_->stats(); }

}  // namespace borough::sdk
