#include "tools/bisect/findings.hpp"

#include "protocol/io/log.hpp"
#include "sim/state/value_text.hpp"

namespace borough {
namespace {

constexpr size_t shown_per_list = 6;

struct SideNames {
    std::string a;
    std::string b;
};

std::string place_text(const FieldDifference& difference) {
    std::string text;
    if (difference.entity) text += printable(difference.prefab.value_or("entity")) + " " + *difference.entity + " ";
    if (difference.name) text += in_quotes(*difference.name) + " ";
    text += difference.field;
    return difference.row ? joined(text, ", row ", *difference.row) : text;
}

std::string list_text(const SideNames& sides, const std::string& heading, const FieldDifferences& differences) {
    if (differences.listed.empty()) return {};
    std::string text = "\n\n" + heading;
    const size_t shown = std::min(shown_per_list, differences.listed.size());
    const size_t width = std::max(sides.a.size(), sides.b.size()) + 2;
    for (const FieldDifference& each : std::span(differences.listed).first(shown)) {
        const auto value_line = [&](const std::string& side, const std::string& value) {
            return joined("\n    ", side, std::string(width - side.size(), ' '), value,
                          value == "null" ? "" : unit_suffix(each.unit));
        };
        text += "\n  " + place_text(each) + value_line(sides.a, each.a) + value_line(sides.b, each.b);
    }
    return differences.total > shown ? joined(text, "\n  and ", differences.total - shown, " more") : text;
}

void append_differences(std::vector<JsonObject>& list, const FieldDifferences& differences, bool are_causes) {
    for (const FieldDifference& each : differences.listed) {
        const std::string_view unit = unit_suffix(each.unit);
        list.emplace_back()
            .set("entity", each.entity)
            .set("name", each.name)
            .set("field", each.field)
            .set("a", Json::raw(each.a))
            .set("b", Json::raw(each.b))
            .set("unit", unit.empty() ? Json() : Json(unit.substr(1)))
            .set("prefab", each.prefab)
            .set("row", each.row)
            .set("cause", are_causes);
    }
}

}  // namespace

std::string report_text(const Findings& findings) {
    using Cause = Findings::Cause;
    std::string text = findings.a + " and " + findings.b;
    if (findings.cause == Cause::none) {
        text += joined(" agree on every tick from ", findings.first, " to ", findings.last, ".");
    } else if (findings.cause == Cause::setup) {
        text += " were set up differently. That is not a desync.";
    } else if (findings.cause == Cause::inputs) {
        text += joined(" were given different inputs at tick ", findings.tick, ". That is not a desync.");
    } else {
        text += joined(" part at tick ", findings.tick,
                       findings.system ? ", in the system " + in_quotes(*findings.system) : "", ".");
    }
    const bool of_state = findings.cause == Cause::state;
    const SideNames sides{findings.a, findings.b};
    if (findings.inferred) {
        text += list_text({"made once", "made again"}, "Inferred cause, just after that system:", findings.causes);
    } else {
        text += list_text(sides, of_state ? "Cause, just after that system:" : "What differs:", findings.causes);
    }
    text += list_text(sides,
                      findings.causes.listed.empty() || findings.inferred ? "At the end of the tick:"
                                                                          : "Effects, by the end of the tick:",
                      findings.effects);
    text += list_text(sides, joined("By tick ", findings.later_tick.value_or(0), ", with causes and effects mixed:"),
                      findings.later);
    if (!findings.notes.empty()) text += '\n';
    for (const std::string& note : findings.notes) text += "\nNote: " + note + ".";
    return text;
}

void report_json(const Findings& findings, JsonObject& report) {
    constexpr auto causes = names("", "setup", "inputs", "state");
    std::vector<JsonObject> differences;
    append_differences(differences, findings.causes, true);
    append_differences(differences, findings.effects, false);
    report.set("diverged", findings.diverged())
        .set("tick", findings.diverged() ? Json(findings.tick) : Json())
        .set("system", findings.system)
        .set("differences", differences)
        .set("differences_total", findings.causes.total + findings.effects.total)
        .set("cause", findings.diverged() ? Json(causes[static_cast<size_t>(findings.cause)]) : Json())
        .set("a", findings.a)
        .set("b", findings.b)
        .set("first_tick", findings.first)
        .set("last_tick", findings.last)
        .set("inferred", findings.inferred)
        .set("notes", findings.notes);
    if (!findings.later_tick) return;
    differences.clear();
    append_differences(differences, findings.later, false);
    report.set("later", JsonObject().set("tick", *findings.later_tick).set("differences", differences));
}

}  // namespace borough
