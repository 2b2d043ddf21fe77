#include "server/app/credentials.hpp"

#include <filesystem>

#include "protocol/io/log.hpp"
#include "protocol/secure/files.hpp"
#include "protocol/secure/secure_client.hpp"
#include "sim/core/text.hpp"

namespace borough {

ServerKey load_key(const std::string& path) {
    namespace fs = std::filesystem;
    ServerKey key = read_key_file(path).or_throw();
    std::error_code failed;
    const fs::file_status status = fs::status(path, failed);
    if (fs::is_regular_file(status) && (status.permissions() & fs::perms::others_read) != fs::perms::none) {
        log_warning("every user of this machine can read the key file ", in_quotes(path), "; chmod 600 ends that");
    }
    return key;
}

Securer securer_with(const ServerKey& key, const Identity& identity) {
    return [key, identity](std::unique_ptr<Transport> plain) {
        return secure_client(std::move(plain), std::make_shared<ConnectToken>(mint_token(key, {identity}).or_throw()));
    };
}

Securer securer_for(const ClientCredentials& credentials, const Identity& identity) {
    if (!credentials.key_file.empty()) {
        if (!credentials.token_file.empty()) throw BadInput("give --key-file or --token-file, not both");
        return securer_with(load_key(credentials.key_file), identity);
    }
    if (credentials.token_file.empty()) return [](std::unique_ptr<Transport> plain) { return plain; };
    return [token = std::make_shared<ConnectToken>(read_token_file(credentials.token_file).or_throw())](
               std::unique_ptr<Transport> plain) { return secure_client(std::move(plain), token); };
}

}  // namespace borough
