#include "game-sdk/lua/built_ins.hpp"

#include "game-sdk/lua/machine.hpp"
#include "sim/mechanics/player_events.hpp"
#include "sim/world/upgrade.hpp"

namespace borough::lua {
namespace {

struct Message {
    Text<128> text;

    static constexpr std::string_view label = "message";
    static constexpr auto fields() { return field_list(field("text", &Message::text).seen_by(Audience::owner)); }
};

struct Tell {
    EntityId entity;
    Text<128> text;

    static constexpr std::string_view label = "tell";
    static constexpr auto fields() {
        return field_list(field("entity", &Tell::entity), field("text", &Tell::text).required());
    }
};

struct Marker {
    Point at;
    Text<32> text;

    static constexpr std::string_view label = "marker";
    static constexpr auto fields() {
        return field_list(field("at", &Marker::at).seen_by(Audience::owner),
                          field("text", &Marker::text).seen_by(Audience::owner));
    }
};

struct Mark {
    EntityId entity;
    Point at;
    Text<32> text;

    static constexpr std::string_view label = "mark";
    static constexpr auto fields() {
        return field_list(field("entity", &Mark::entity).required(), field("at", &Mark::at).required(),
                          field("text", &Mark::text));
    }
};

struct Unmark {
    EntityId entity;

    static constexpr std::string_view label = "unmark";
    static constexpr auto fields() { return field_list(field("entity", &Unmark::entity).required()); }
};

Status tell_players(World& world, const Tell& command) {
    const Columns<const Player> players = world.table<Player>();
    for (uint32_t row = 0; row < players.size(); ++row) {
        const EntityId entity = players[&Player::entity][row];
        if (command.entity && command.entity != entity) continue;
        world.emit(Act::of(Message{command.text}, entity, game::Access::world(world).pose(entity).at));
    }
    return {};
}

Status set_marker(World& world, const Mark& command) {
    world.put(command.entity, Marker{command.at, command.text});
    return {};
}

Status clear_marker(World& world, const Unmark& command) {
    world.table<Marker>().untyped().detach(command.entity.slot);
    return {};
}

// A server with no key has no accounts, and believes a player's name.
std::string_view owner_of_data(const Player& player) {
    return player.account.empty() ? player.name.view() : player.account.view();
}

// The store's struct begins with the component's.
void copy_fields(const Table& from, uint32_t from_row, Table& to, uint32_t to_row, const Schema& component) {
    for (const FieldInfo& field : component.fields)
        std::memcpy(to.cell(field, to_row), from.cell(field, from_row), field.size());
}

}  // namespace

void register_script_built_ins(Registry& registry) {
    registry.command("script", CommandUse::set_up, [](CommandCall&) {});
    registry.table<ScriptVersion>(1);
    registry.act<ScriptError>();
    registry.act<Message>();
    registry.component<Marker>();
    registry.command<Tell>(tell_players);
    registry.command<Mark>(set_marker);
    registry.command<Unmark>(clear_marker);
}

void note_version(Registry& registry, ScriptVersion scripts) {
    const auto note = [scripts](World& world) {
        world.table<ScriptVersion>().untyped().resize(1);
        world.table<ScriptVersion>().set(0, scripts);
        return Status{};
    };
    registry.on_set_up(std::function<Status(World&)>(note));
    registry.on<Upgrading>([note](World& world, Upgrading&) { static_cast<void>(note(world)); });
}

void restore_on_join(Registry& registry, KeptComponent kept) {
    registry.on<PlayerJoined>([kept](World& world, PlayerJoined& event) {
        if (!world.alive(event.player.entity)) return;
        Table& component = *world.find_table(*kept.component);
        const Table& store = *world.find_table(*kept.store);
        const uint32_t row = component.attach(event.player.entity.slot);
        const uint32_t stored = store.find_row(owner_of_data(event.player));
        if (stored != no_row) copy_fields(store, stored, component, row, *kept.component);
    });
}

void keep_on_leave(Registry& registry, KeptComponent kept, std::function<void(const std::string&)> on_full) {
    registry.on<PlayerLeaving>([kept, on_full = std::move(on_full)](World& world, PlayerLeaving& event) {
        const Table& component = *world.find_table(*kept.component);
        Table& store = *world.find_table(*kept.store);
        const std::string_view account = owner_of_data(event.player);
        const uint32_t row = world.alive(event.player.entity) ? component.row_of(event.player.entity.slot) : no_row;
        if (row == no_row || account.empty()) return;
        uint32_t stored = store.find_row(account);
        if (stored == no_row && store.size() == max_kept_accounts) {
            return on_full(in_quotes(kept.component->name) + " is kept for 100000 accounts, which is the limit, so " +
                           "that of " + in_quotes(account) + " is lost");
        }
        if (stored == no_row) {
            stored = store.size();
            store.resize(stored + 1);
            std::ranges::copy(account, store.cell(kept.store->fields.back(), stored));
            store.reindex(stored, 1);
        }
        copy_fields(component, row, store, stored, *kept.component);
    });
}

}  // namespace borough::lua
