#include "tools/cli/reserved_options.hpp"

#include <algorithm>
#include <array>

#include "protocol/io/text.hpp"

namespace borough::cli {
namespace {

// The options of each command in release 0.1. This list never grows.
constexpr auto reserved_options = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"serve",
     "--map,--seed,--set,--threads,--listen,--key-file,--insecure,--world,--http,--http-secret-file,--ticks,"
     "--ready-file,--resume,--record,--force,--checkpoint-every,--rotate-every,--ban-file,--drain,--stop-when-empty,"
     "--agones,--etcd,--advertise,--synchronous,--lease,--start-over,--evidence,--etcd-ca,--etcd-cert,--etcd-key"},
    {"bots", "--connect,--count,--seconds,--loss,--delay,--jitter,--fight,--key-file"},
    {"view", "--connect,--key-file,--token-file,--http,--http-secret-file,--ready-file,--threads"},
    {"edit", "--http,--http-secret-file,--ready-file,--threads"},
    {"keygen", "-o,--output"},
    {"token", "--key-file,--player,--spectator,--replica,--account,--data,--server,--world,--expires-in"},
    {"soak", "--map,--seed,--set,--threads,--seconds,--bots,--loss,--delay,--jitter,--max-growth,--folder"},
    {"run",
     "--map,--seed,--set,--threads,--ticks,--record,--force,--checkpoint-every,--rotate-every,--hashes,--trace,"
     "--trace-every,--check-restore,--profile,--draw,--around"},
    {"check", "--map,--seed,--set,--threads"},
    {"map bake", "--bbox,--drive-on,-o,--output"},
    {"map info", "--bbox,--drive-on"},
    {"map draw", "--bbox,--drive-on,-o,--output,--crop,--level,--width,--networks,--mesh"},
    {"map export", "--bbox,--drive-on,-o,--output,--level-height"},
    {"replica",
     "--connect,--key-file,--token-file,--evidence,--keep-going,--ticks,--record,--force,--checkpoint-every,"
     "--rotate-every,--threads"},
    {"replay verify", "--any-rules,--threads"},
    {"replay dump", "--any-rules,--threads,--tick,--state"},
    {"replay cut", "--any-rules,--threads,--from,--to,-o,--output,--force"},
    {"replay inputs", "--from,--to,--player"},
    {"replay acts", "--from,--to,--player,--act,--threads"},
    {"bisect", "--against,--check-restore,-o,--output,--force,--worker,--threads"},
});

// Of a usage such as "-o,--output FILE".
std::vector<std::string_view> names_in(std::string_view usage) {
    return split_at(usage.substr(0, usage.find(' ')), ',');
}

bool share_a_name(std::string_view usage, std::string_view other) {
    const std::vector<std::string_view> names = names_in(usage);
    return std::ranges::find_first_of(names, names_in(other)) != names.end();
}

}  // namespace

bool gives_way(std::string_view command, const Option& own, const Options& global) {
    const auto clashes = [&](const Option& other) { return share_a_name(own.usage, other.usage); };
    const auto reserves = [&](const auto& each) {
        return each.first == command && share_a_name(own.usage, each.second);
    };
    return own.usage.starts_with('-') && std::ranges::any_of(global.all(), clashes) &&
           std::ranges::none_of(reserved_options, reserves);
}

}  // namespace borough::cli
