#pragma once

// How a command that connects to a server shows who it is.

#include <functional>
#include <memory>

#include "protocol/secure/token.hpp"
#include "protocol/transport/transport.hpp"

namespace borough {

struct ClientCredentials {
    std::string key_file;
    std::string token_file;
};

// Encrypts each connection that it is given, or passes it through if there are no credentials.
using Securer = std::function<std::unique_ptr<Transport>(std::unique_ptr<Transport>)>;

// Reads the files at once. With a key, each connection gets a new token for `identity`.
Securer securer_for(const ClientCredentials& credentials, const Identity& identity);

Securer securer_with(const ServerKey& key, const Identity& identity);

// Warns if other users can read the file.
ServerKey load_key(const std::string& path);

}  // namespace borough
