#include "server/app/game_port.hpp"

#include "protocol/io/log.hpp"
#include "server/app/credentials.hpp"

namespace borough {

ListenPoint check_listen_point(const ListenOptions& options) {
    const Result<Address> address = Address::resolve(options.listen);
    if (!address) throw BadInput("--listen: " + address.error().message);
    if (options.world.size() > max_token_name_bytes || !is_utf8(options.world)) {
        throw BadInput(joined("--world must be UTF-8 text of at most ", max_token_name_bytes, " bytes"));
    }
    ListenPoint listen_point{*address, std::nullopt, options.world};
    if (!options.key_file.empty()) {
        if (options.insecure) throw BadInput("give --key-file or --insecure, not both");
        listen_point.key = load_key(options.key_file);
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
    const SocketBuffers buffers = listen_udp(listen_point.address, {}).or_throw().buffers;
    if (const std::optional<std::string> shortfall = buffers.shortfall()) log_warning(*shortfall);
    return listen_point;
}

UdpListener open_game_port(const ListenPoint& listen_point, const ServerSettings& settings,
                           SecureServerSettings security) {
    const TransportLimits limits = transport_limits(settings);
    UdpListener listener = listen_udp(listen_point.address, limits).or_throw();
    if (!listen_point.key) return listener;
    security.key = *listen_point.key;
    security.world = listen_point.world;
    security.max_peers = limits.max_peers;
    listener.transport = secure_server(std::move(listener.transport), std::move(security));
    return listener;
}

}  // namespace borough
