#include "server/app/upgrade.hpp"

#include "protocol/io/log.hpp"

namespace borough {
namespace {

void log_report(const UpgradeReport& report, std::string_view prefix) {
    for (const auto& [kind, text] : report.lines()) {
        const LogLevel level = kind == UpgradeReport::Kind::change ? LogLevel::info : LogLevel::warning;
        log_line(level, joined(prefix, text));
    }
}

bool has_more_than_tuning(const Setup& setup) {
    const auto tunes = [](const Command& command) {
        return same_keyword(command.name, "tune") || command.name == full_name(NameKind::command, "mix");
    };
    return !setup.events.empty() || !std::ranges::all_of(setup.commands, tunes);
}

}  // namespace

Result<UpgradedWorld> upgrade_checkpoint(const Registry& registry, const RecordingHeader& header,
                                         const Checkpoint& checkpoint, const std::optional<GivenScenario>& scenario,
                                         const Executor& executor) {
    if (scenario && scenario->is_implied && has_more_than_tuning(header.setup) &&
        !has_more_than_tuning(scenario->setup)) {
        return Error{
            "--set and --seed alone describe the built-in city, which lacks this world's content, so give its "
            "scenario file too. To drop that content, give --map city"};
    }
    const StoredWorld stored{header.origin.rules, header.origin.defaults, header.setup, header.map, checkpoint.state};
    Result<UpgradedWorld> upgraded = upgrade(registry, stored, scenario ? &scenario->setup : nullptr, executor);
    if (upgraded && upgraded->world.tick() != checkpoint.tick)
        upgraded = Error{joined("its checkpoint holds tick ", upgraded->world.tick())};
    const bool is_other_map = scenario && scenario->map_hash != header.map->hash();
    const std::string keeps_map = "the world keeps its map, which is not the scenario's";
    if (!upgraded) {
        return Error{joined("the world of tick ", checkpoint.tick, " (", rules_text(header.origin.rules),
                            ") cannot be upgraded: ", upgraded.error().message, is_other_map ? "; " + keeps_map : "")};
    }
    if (is_other_map) upgraded->report.add(UpgradeReport::Kind::remark, keeps_map);
    return upgraded;
}

void log_upgrade(const UpgradeReport& report, Tick tick) {
    log_report(report, report.has_changes() ? "upgrade: " : "");
    if (report.has_changes()) log_info("upgraded the world at tick ", tick);
}

void log_rehearsal(const UpgradeReport& report, Tick tick) {
    log_report(report, "rehearsal: ");
    log_info("rehearsed the upgrade on a copy of tick ", tick, "; nothing changes until a handover");
}

}  // namespace borough
