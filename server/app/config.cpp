#include "server/app/config.hpp"

#include <random>
#include <sstream>

#include "protocol/io/log.hpp"

namespace borough {
namespace {

std::vector<std::string> etcd_endpoints(const std::vector<std::string>& typed) {
    std::vector<std::string> endpoints;
    for (std::string list : typed) {
        std::ranges::replace(list, ',', ' ');
        std::istringstream words(list);
        for (std::string url; words >> url; endpoints.push_back(url)) {
            if (url.find("://") == std::string::npos) url.insert(0, "http://");
            if (!url.starts_with("http://") && !url.starts_with("https://")) {
                throw BadInput("--etcd: " + in_quotes(url) + " is not an http:// or https:// address");
            }
            while (url.ends_with('/')) url.pop_back();
        }
    }
    if (endpoints.empty()) throw BadInput("--etcd needs an address, such as http://127.0.0.1:2379");
    return endpoints;
}

}  // namespace

std::optional<ClusterSettings> cluster_settings(const FailoverOptions& given, const ListenPoint& listen_point) {
    const TlsFiles& tls = given.tls;
    if (given.etcd.empty()) {
        const std::string texts = given.advertise + given.evidence + tls.authority + tls.certificate + tls.key;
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
    std::random_device random;
    // It is written in JSON, whose readers may keep only 53 bits.
    const NodeId node = std::uniform_int_distribution<NodeId>(1, NodeId{1} << 52)(random);
    ClusterSettings cluster{{etcd_endpoints(given.etcd), tls}, listen_point.world, node, given.advertise};
    if (given.lease_seconds) cluster.lease = std::chrono::seconds(*given.lease_seconds);
    return cluster;
}

}  // namespace borough
