#include "protocol/recording/origin.hpp"

#include <sys/utsname.h>

#include <chrono>
#include <ctime>
#include <fstream>

#include "sim/mechanics/vector/targets.hpp"
#include "sim/world/upgrade.hpp"

namespace borough {
namespace {

constexpr size_t max_registry_lines = 20'000;

std::string processor_name() {
    utsname system{};
    std::string name = uname(&system) == 0 ? system.machine : "unknown";
    std::ifstream facts("/proc/cpuinfo");
    for (std::string line; std::getline(facts, line);) {
        const size_t colon = line.find(": ");
        if (line.starts_with("model name") && colon != std::string::npos) return name + ", " + line.substr(colon + 2);
    }
    return name;
}

std::vector<std::string> registry_lines(const Registry& registry) {
    constexpr auto scalars = names("u8", "i8", "u16", "i16", "u32", "i32", "u64", "i64");
    std::vector<std::string> lines;
    for (const TableInfo& table : registry.tables()) {
        for (const FieldInfo& field : table.schema->fields) {
            lines.push_back("field " + std::string(table.schema->name) + "." + std::string(field.name) + " (" +
                            std::to_string(field.count) + " " +
                            std::string(scalars[static_cast<size_t>(field.scalar)]) + ")");
        }
    }
    for (const SystemInfo& system : registry.systems()) lines.push_back("system " + system.name);
    for (const CommandInfo& command : registry.commands()) lines.push_back("command " + command.name);
    return lines;
}

std::string first_line_lacking(const Origin& has, std::string_view who, const Origin& other) {
    for (const std::string& line : has.registry) {
        if (std::find(other.registry.begin(), other.registry.end(), line) != other.registry.end()) continue;
        return "only " + std::string(who) + " has the " + printable(line);
    }
    return {};
}

}  // namespace

Origin this_origin(const Registry& registry, Tick tick) {
    static const std::string processor = processor_name();
    const auto now = std::chrono::system_clock::now().time_since_epoch();
    return {.build = build_name(),
            .processor = processor,
            .vector_target = std::string(current_vector_target()),
            .started_unix_ms = std::chrono::duration_cast<std::chrono::milliseconds>(now).count(),
            .started_tick = tick,
            .rules = registry.rules(),
            .registry = registry_lines(registry.unscripted()),
            .defaults = defaults_of(registry)};
}

std::string rules_text(const std::vector<Rules>& rules) {
    std::string text;
    for (const Rules& each : rules) {
        text += (text.empty() ? "" : ", ") + printable(each.name) + " " + std::to_string(each.version);
    }
    return text.empty() ? "none" : text;
}

std::string utc_text(int64_t unix_ms) {
    const std::time_t seconds = unix_ms / 1000;
    std::tm parts{};
    if (unix_ms < 0 || gmtime_r(&seconds, &parts) == nullptr) return "unknown";
    char text[48];
    const size_t size = std::strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%S.", &parts);
    return std::string(text, size) + std::to_string(1000 + unix_ms % 1000).substr(1) + "Z";
}

std::string registry_difference(const Origin& a, std::string_view a_is, const Origin& b, std::string_view b_is) {
    if (a.registry == b.registry) return {};
    if (std::string found = first_line_lacking(a, a_is, b); !found.empty()) return found;
    if (std::string found = first_line_lacking(b, b_is, a); !found.empty()) return found;
    const auto moved = std::mismatch(a.registry.begin(), a.registry.end(), b.registry.begin(), b.registry.end()).first;
    return "the " + printable(moved != a.registry.end() ? *moved : a.registry.back()) + " comes in another order";
}

std::string printable(std::string_view text) {
    std::string quoted = in_quotes(text);
    return quoted.size() == text.size() + 2 ? std::string(text) : quoted;
}

void pack(Packer& out, const Origin& origin) {
    out.text(origin.build);
    out.text(origin.processor);
    out.text(origin.vector_target);
    out.signed_number(origin.started_unix_ms);
    out.number(origin.started_tick);
    out.list(origin.rules, [&](const Rules& rules) {
        out.text(rules.name);
        out.number(rules.version);
    });
    out.list(origin.registry, [&](const std::string& line) { out.text(line); });
    out.bytes(origin.defaults);
}

Origin unpack_origin(Unpacker& in) {
    Origin origin{in.text(), in.text(), in.text(), in.signed_number(), in.number32()};
    in.list(origin.rules, [&] { return Rules{in.text(), in.number32()}; });
    in.list(origin.registry, [&] { return in.text(); });
    in.require(origin.registry.size() <= max_registry_lines);
    if (!in.rest().empty()) origin.defaults = in.copied_bytes();
    return origin;
}

}  // namespace borough
