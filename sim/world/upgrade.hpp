#pragma once

// Carries a stored world over to this build and its content: see docs/upgrades.md.

#include "sim/world/registry.hpp"
#include "sim/world/world.hpp"

namespace borough {

// A checkpoint, and what is known of the build and the scenario that made it.
struct StoredWorld {
    std::vector<Rules> rules;
    ByteView defaults;  // as defaults_of() gave them; empty for release 0.1
    const Setup& setup;
    std::shared_ptr<const Map> map;
    ByteView state;
};

// What an upgrade has done, in sentences for an operator.
class UpgradeReport {
public:
    enum class Kind : uint8_t {
        change,
        loss,    // a change that drops something, or that may need attention
        remark,  // of something that was not changed
    };
    struct Line {
        Kind kind;
        std::string text;
    };

    void add(Kind kind, std::string text) { lines_.push_back({kind, std::move(text)}); }
    // `what: "a", "b"`, unless there are no names.
    void add_names(Kind kind, const std::string& what, const std::vector<std::string>& names);

    const std::vector<Line>& lines() const { return lines_; }
    bool has_changes() const;

private:
    std::vector<Line> lines_;
};

struct UpgradedWorld {
    World world;
    Setup setup;  // for its recordings from now on
    UpgradeReport report;
};

// With no `scenario` the stored one applies. If the report has no changes, the world is exactly the stored one.
Result<UpgradedWorld> upgrade(const Registry& program, const StoredWorld& stored, const Setup* scenario,
                              const Executor& executor = World::serial());

// An Archive of the defaults of the single tables. Only with these can a later build tell a value that was changed in
// play from one whose default has changed.
Bytes defaults_of(const Registry& registry);

// For Registry::on(): a feature takes its own content over. It must change nothing unless it reports a change.
struct ContentArriving {
    const World& fresh;  // tick 0 of the new version and scenario, on the same map
    const Setup& old_setup;
    const Setup& new_setup;
    bool is_new_version;  // if not, what was kept for being in use stays even if it no longer is
    UpgradeReport& report;
    Status verdict;

    static constexpr std::string_view label = "content_arriving";
};

// For content that nothing in the world refers to by row: the new table takes the place of the old.
void take_table(World& world, ContentArriving& content, const Schema& schema, const std::string& what);

// For Registry::on(), once the content is in place, and only if something has changed.
struct Upgrading {
    std::span<const Rules> old_rules;
    Status verdict;

    static constexpr std::string_view label = "upgrading";
};

// 0 if there are none of that name.
uint32_t version_in(std::span<const Rules> rules, std::string_view name);

}  // namespace borough
