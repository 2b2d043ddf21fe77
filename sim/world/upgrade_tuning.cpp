// A field of a single table is taken from the new content only where that differs from the old content. So what was
// changed in play stands, unless the new version or scenario has something new to say about it.

#include "sim/state/value_text.hpp"
#include "sim/world/upgrade_steps.hpp"

namespace borough {
namespace {

class TunedField {
public:
    TunedField(World& world, const TableInfo& table, const FieldInfo& field)
        : world_(world),
          table_(table),
          field_(field),
          cell_(world.tables()[world.registry().index_of(table)].cell(field, 0), field.size()) {}

    void take(ContentArriving& content, const Archive* old_defaults) const {
        using Kind = UpgradeReport::Kind;
        const Bytes live(cell_.begin(), cell_.end());
        const Result<Bytes> wanted = with_scenario(initial(), content.new_setup);
        const Result<Bytes> was = old_defaults != nullptr ? with_scenario(old_initial(*old_defaults), content.old_setup)
                                                          : guess_old_content(live, content.old_setup);
        if (wanted && *wanted == live) return;
        if (!wanted) {
            if (was) content.report.add(Kind::remark, name() + " stays, as its new value " + wanted.error().message);
        } else if (!was || *was != *wanted) {
            const bool was_played = was && *was != live;
            content.report.add(was_played ? Kind::loss : Kind::change, name() + " goes from " + text_of(live) +
                                                                           (was_played ? ", as set in play," : "") +
                                                                           " to " + text_of(*wanted));
            std::ranges::copy(*wanted, cell_.begin());
        } else if (old_defaults == nullptr && content.is_new_version) {
            content.report.add(Kind::remark, name() + " stays " + text_of(live) + ", not " + text_of(*wanted) +
                                                 ", as it may have been set in play");
        }
    }

private:
    std::string name() const { return in_quotes(std::string(table_.schema->name).append(".").append(field_.name)); }

    std::string text_of(const Bytes& value) const {
        std::string text;
        append_json(text, field_, value.data(), 3);
        return text;
    }

    Bytes initial() const {
        const uint8_t* first = table_.schema->defaults.data() + field_.offset;
        return {first, first + field_.size()};
    }

    // The new default stands in for one that the field did not have, or could no longer hold.
    Bytes old_initial(const Archive& defaults) const {
        Bytes value = initial();
        const StoredTable* stored = defaults.find(table_.stored_name);
        if (stored == nullptr || stored->rows != 1) return value;
        FieldInfo any_value = field_;
        any_value.lowest = INT64_MIN;
        any_value.highest = INT64_MAX;
        const auto no_rows = [](std::string_view) { return 0U; };
        return read_column(*stored, any_value, value.data(), field_.size(), no_rows) ? value : initial();
    }

    // Release 0.1 stored no defaults. Nothing in it changes built-in tuning in play, but a game may change its own.
    Result<Bytes> guess_old_content(const Bytes& live, const Setup& old_setup) const {
        return table_.built_in ? live : with_scenario(initial(), old_setup);
    }

    bool is_set_by(std::string_view key) const {
        const size_t dot = key.rfind('.');
        return dot != std::string_view::npos && same_keyword(key.substr(dot + 1), field_.name) &&
               world_.registry().find_table(key.substr(0, dot)) == &table_;
    }

    Result<Bytes> with_scenario(Bytes value, const Setup& setup) const {
        const auto find_entity = [this](std::string_view entity) { return world_.find(entity); };
        for (const Command& command : setup.commands) {
            if (!same_keyword(command.name, "tune")) continue;
            for (const auto& [key, given] : command.arguments) {
                if (!is_set_by(key)) continue;
                if (const Status set = assign(field_, given, value.data(), find_entity); !set) return set.error();
            }
        }
        return value;
    }

    const World& world_;
    const TableInfo& table_;
    const FieldInfo& field_;
    std::span<uint8_t> cell_;
};

}  // namespace

Bytes defaults_of(const Registry& registry) {
    Bytes bytes;
    ArchiveWriter writer(bytes, std::ranges::count_if(registry.tables(), &TableInfo::is_single));
    for (const TableInfo& table : registry.tables()) {
        if (!table.is_single()) continue;
        Schema stored = *table.schema;
        stored.name = table.stored_name;
        write_structs(writer, stored, stored.defaults.data(), 1);
    }
    return bytes;
}

void take_tuning(World& world, ContentArriving& content, const Archive* old_defaults) {
    for (const TableInfo& table : world.registry().tables()) {
        if (!table.is_single()) continue;
        for (const FieldInfo& field : table.schema->fields) {
            if (!field.working) TunedField(world, table, field).take(content, old_defaults);
        }
    }
}

}  // namespace borough
