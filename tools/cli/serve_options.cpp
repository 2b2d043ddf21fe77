#include "tools/cli/serve_options.hpp"

#include <random>
#include <sstream>

#include "server/ops/log.hpp"

namespace borough::cli {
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

void ServeOptions::declare(Options& options) {
    constexpr uint64_t week_seconds = uint64_t{7} * 24 * 3600;
    world.declare(options);
    listen.declare(options);
    http.declare(options);
    options.whole("--ticks N", ticks, 0, UINT32_MAX, "Stop after this many ticks; by default, at Ctrl-C");
    options.text("--ready-file FILE", ready_file, "Write the addresses here, as JSON, once the ports are open");
    options.text("--resume RECORDING", resume, "Go on from a recording's last tick");
    declare_recording(options, recording);
    options.text("--ban-file FILE", ban_file, "Banned accounts, one a line; POST /ban adds to it");
    options.whole("--drain SECONDS", drain_seconds, 0, week_seconds,
                  "At SIGTERM, take nobody new and wait this long for players to leave (0)");
    options.whole("--stop-when-empty SECONDS", empty_seconds, 0, week_seconds,
                  "Stop once the last player has been gone for this long (never)");
    options.flag("--agones", agones, "Report to Agones's sidecar");

    options.texts("--etcd URL", failover.etcd, "Lead or stand by, as etcd decides. Repeat it, or use commas");
    options.text("--advertise HOST:PORT", failover.advertise, "Where standbys reach this server (--listen)");
    options.flag("--synchronous", failover.synchronous, "Show clients no tick before the standbys have it");
    options.whole("--lease SECONDS", failover.lease_seconds, 2, 600, "How long a dead leader is waited for (3)");
    options.flag("--start-over", failover.start_over, "If no server has the world any more, serve a new one");
    options.text("--evidence DIR", failover.evidence, "Where a standby keeps the evidence of a mismatch (evidence)");
    options.text("--etcd-ca FILE", failover.tls.authority, "For an https:// etcd: who signed its certificate");
    options.text("--etcd-cert FILE", failover.tls.certificate, "This server's certificate, for etcd");
    options.text("--etcd-key FILE", failover.tls.key, "The private key of that certificate");
}

std::optional<ClusterSettings> cluster_settings(const ServeOptions& options, const Entrance& entrance) {
    const FailoverOptions& given = options.failover;
    const TlsFiles& tls = given.tls;
    if (given.etcd.empty()) {
        const std::string texts = given.advertise + given.evidence + tls.authority + tls.certificate + tls.key;
        if (texts.empty() && !given.synchronous && !given.start_over && !given.lease_seconds) return std::nullopt;
        throw BadInput("--advertise, --synchronous, --lease, --start-over, --evidence and --etcd-* need --etcd");
    }
    if (entrance.world.empty())
        throw BadInput("--etcd needs --world NAME, which tells one world's servers from another's");
    if (!given.advertise.empty()) {
        const Result<Address> address = Address::resolve(given.advertise);
        if (!address) throw BadInput("--advertise: " + address.error().message);
        if (address->host == 0 || address->port == 0) throw BadInput("--advertise must be an address to connect to");
    } else if (entrance.address.host == 0) {
        throw BadInput("standbys cannot connect to 0.0.0.0, so give this machine's address with --advertise HOST:PORT");
    }
    for (const std::string& path : {tls.authority, tls.certificate, tls.key}) {
        if (!path.empty()) OpenFile::read(path).or_throw();
    }
    std::random_device random;
    // It is written in JSON, whose readers may keep only 53 bits.
    const NodeId node = std::uniform_int_distribution<NodeId>(1, NodeId{1} << 52)(random);
    ClusterSettings cluster{{etcd_endpoints(given.etcd), tls}, entrance.world, node, given.advertise};
    if (given.lease_seconds) cluster.lease = std::chrono::seconds(*given.lease_seconds);
    return cluster;
}

}  // namespace borough::cli
