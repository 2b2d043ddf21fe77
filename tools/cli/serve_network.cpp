#include "tools/cli/serve_network.hpp"

#include "server/ops/log.hpp"
#include "tools/cli/credentials.hpp"

namespace borough::cli {

void ListenOptions::declare(Options& options) {
    options.text("--listen HOST:PORT", listen, "Where clients connect (127.0.0.1:7777). Port 0 picks a free one");
    options.text("--key-file FILE", key_file, "Let in only those with a token made from this key, and encrypt");
    options.flag("--insecure", insecure, "With no key, listen beyond this machine all the same");
    options.text("--world NAME", world, "This world's name, for tokens that are for one world");
}

Entrance check_entrance(const ListenOptions& options) {
    const Result<Address> address = Address::resolve(options.listen);
    if (!address) throw BadInput("--listen: " + address.error().message);
    if (options.world.size() > max_token_name_bytes || !is_utf8(options.world)) {
        throw BadInput(joined("--world must be UTF-8 text of at most ", max_token_name_bytes, " bytes"));
    }
    Entrance entrance{*address, std::nullopt, options.world};
    if (!options.key_file.empty()) {
        if (options.insecure) throw BadInput("give --key-file or --insecure, not both");
        entrance.key = load_key(options.key_file);
    } else if (!address->is_loopback()) {
        if (!options.insecure) {
            throw BadInput(joined("--listen: ", in_quotes(options.listen),
                                  " is not a loopback address, and with no key ",
                                  "anybody could join, or copy the world as a replica. Give --key-file FILE (`borough ",
                                  "keygen` makes one), or --insecure on a network that you trust"));
        }
        log_warning("--insecure: whoever can reach ", address->text(), " can join, and nothing is encrypted");
    }
    // Now, so that a port in use does not wait for a map to bake.
    listen_udp(entrance.address, {}).or_throw();
    return entrance;
}

UdpListener open_entrance(const Entrance& entrance, const ServerSettings& settings, SecureServerSettings security) {
    const TransportLimits limits = transport_limits(settings);
    UdpListener listener = listen_udp(entrance.address, limits).or_throw();
    if (!entrance.key) return listener;
    security.key = *entrance.key;
    security.world = entrance.world;
    security.max_peers = limits.max_peers;
    listener.transport = secure_server(std::move(listener.transport), std::move(security));
    return listener;
}

}  // namespace borough::cli
