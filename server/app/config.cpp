#include "server/app/config.hpp"

#include "protocol/io/log.hpp"
#include "protocol/io/text.hpp"

namespace borough {

namespace {

std::string read_password(const std::string& path) {
    const Result<std::string> text = read_text(path, 1024, "it is longer than 1 KiB");
    if (!text) throw BadInput("--etcd-password-file: " + in_quotes(path) + ": " + text.error().message);
    return std::string(trimmed(*text));
}

}  // namespace

std::optional<ClusterConfig> cluster_config(const FailoverOptions& given, const ListenPoint& listen_point) {
    const TlsFiles& tls = given.tls;
    if (given.etcd.empty()) {
        const std::string texts = given.advertise + given.evidence + tls.authority + tls.certificate + tls.key +
                                  given.user + given.password_file;
        if (texts.empty() && !given.synchronous && !given.start_over && !given.lease_seconds) return std::nullopt;
        throw BadInput("--advertise, --synchronous, --lease, --start-over, --evidence and --etcd-* need --etcd");
    }
    if (listen_point.world.empty())
        throw BadInput("--etcd needs --world NAME, which tells one world's servers from another's");
    if (!given.advertise.empty()) {
        const Result<Address> address = Address::resolve(given.advertise);
        if (!address) throw BadInput("--advertise: " + address.error().message);
        if (address->host == 0 || address->port == 0) throw BadInput("--advertise must be an address to connect to");
    } else if (listen_point.address.host == 0) {
        throw BadInput("standbys cannot connect to 0.0.0.0, so give this machine's address with --advertise HOST:PORT");
    }
    for (const std::string& path : {tls.authority, tls.certificate, tls.key}) {
        if (!path.empty()) OpenFile::read(path).or_throw();
    }
    ClusterConfig cluster{{.world = listen_point.world, .address = given.advertise, .synchronous = given.synchronous},
                          {.tls = tls, .user = given.user}};
    if (given.lease_seconds) cluster.settings.lease = std::chrono::seconds(*given.lease_seconds);
    if (!given.password_file.empty()) cluster.etcd.password = read_password(given.password_file);
    add_etcd_endpoints(cluster.etcd, given.etcd).or_throw();
    return cluster;
}

}  // namespace borough
