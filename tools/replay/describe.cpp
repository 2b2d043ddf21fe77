#include "tools/replay/describe.hpp"

#include "protocol/io/log.hpp"
#include "protocol/recording/playback.hpp"
#include "sim/state/digest.hpp"

namespace borough {

std::string maker_text(const Origin& origin) {
    return joined("Borough ", printable(origin.build), " on ", printable(origin.processor), ", ",
                  printable(origin.vector_target));
}

std::string describe(const Recording& recording, JsonObject& report) {
    const auto& [origin, setup, map] = recording.header();
    const Tick ticks = recording.last_tick() - recording.first_tick();
    const double seconds = static_cast<double>(ticks) / setup.tick_rate;
    const std::vector<Tick> checkpoints = recording.checkpoint_ticks();
    JsonObject rules;
    for (const Rules& each : origin.rules) rules.set(each.name, each.version);
    JsonObject bytes;
    bytes.set("total", recording.size())
        .set("map", recording.size(BlockKind::map))
        .set("checkpoints", recording.size(BlockKind::checkpoint))
        .set("ticks", recording.size(BlockKind::ticks));
    report.set("format", recording_format)
        .set("build", origin.build)
        .set("processor", origin.processor)
        .set("vector_target", origin.vector_target)
        .set("started", utc_text(origin.started_unix_ms))
        .set("started_tick", origin.started_tick)
        .set("rules", rules)
        .set("seed", setup.seed)
        .set("tick_rate", setup.tick_rate)
        .set("map_hash", hash_text(map->hash()))
        .set("first_tick", recording.first_tick())
        .set("last_tick", recording.last_tick())
        .set("ticks", ticks)
        .set("seconds", seconds)
        .set("checkpoints", checkpoints)
        .set("truncated", recording.truncated())
        .set("bytes", bytes);

    std::string text = joined("made by      ", maker_text(origin), "\nstarted      ", utc_text(origin.started_unix_ms),
                              ", at tick ", origin.started_tick, "\nrules        ", rules_text(origin.rules));
    text += joined("\nset-up       seed ", setup.seed, ", ", setup.tick_rate, " Hz, ", setup.commands.size(),
                   " commands, ", setup.events.size(), " events, map ", hash_text(map->hash()));
    text += joined("\nticks        ", recording.first_tick(), " to ", recording.last_tick(), " (", seconds, " s)");
    text += joined("\ncheckpoints  ", checkpoints.size(), ", the last at tick ", checkpoints.back());
    text += joined("\nbytes        ", recording.size(), ": map ", recording.size(BlockKind::map), ", checkpoints ",
                   recording.size(BlockKind::checkpoint), ", ticks ", recording.size(BlockKind::ticks));
    text += joined("\nformat       ", recording_format);
    if (!map->facts.credit.empty()) text += joined("\nmap credit   ", printable(map->facts.credit.view()));
    if (recording.truncated()) text += "\nend          " + truncation_text(recording);
    return text;
}

}  // namespace borough
