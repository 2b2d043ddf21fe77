#pragma once

#include <memory>

#include "protocol/secure/token.hpp"
#include "protocol/transport/transport.hpp"

namespace borough {

// Encrypts a transport with one peer, which is reported as connected once the server has shown that it has the key.
// A refusal is reported as a connection whose only message is a Goodbye.
//
// The server renews `token` in place before it expires, so pass the same one again to reconnect.
std::unique_ptr<Transport> secure_client(std::unique_ptr<Transport> inner, std::shared_ptr<ConnectToken> token);

}  // namespace borough
