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
    bool everyone = false;
    Text<128> text;

    static constexpr std::string_view label = "tell";
    static constexpr auto fields() {
        return field_list(field("entity", &Tell::entity), field("everyone", &Tell::everyone),
                          field("text", &Tell::text).required());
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
    if (command.everyone == static_cast<bool>(command.entity))
        return bad_value(R"(give either "entity" or "everyone")");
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

void restore_kept(World& world, KeptComponent kept, const Player& player) {
    if (!world.alive(player.entity)) return;
    Table& component = *world.find_table(*kept.component);
    const Table& store = *world.find_table(*kept.store);
    const uint32_t row = component.attach(player.entity.slot);
    const uint32_t stored = store.find_row(owner_of_data(player));
    if (stored != no_row) copy_fields(store, stored, component, row, *kept.component);
}

// False if there is no room for another account.
bool store_kept(World& world, KeptComponent kept, const Player& player) {
    const Table& component = *world.find_table(*kept.component);
    Table& store = *world.find_table(*kept.store);
    const std::string_view account = owner_of_data(player);
    const uint32_t row = world.alive(player.entity) ? component.row_of(player.entity.slot) : no_row;
    if (row == no_row || account.empty()) return true;
    uint32_t stored = store.find_row(account);
    if (stored == no_row) {
        if (store.size() == max_kept_accounts) return false;
        stored = store.size();
        store.resize(stored + 1);
        std::ranges::copy(account, store.cell(kept.store->fields.back(), stored));
        store.reindex(stored, 1);
    }
    copy_fields(component, row, store, stored, *kept.component);
    return true;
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
    registry.on<Upgrading>([note, scripts](World& world, Upgrading& event) {
        const Columns<ScriptVersion> before = world.table<ScriptVersion>();
        if (before.size() > 0 && before.get(0).version > scripts.version) {
            event.verdict = Error{"the world has game.version(" + std::to_string(before.get(0).version) +
                                  "), and cannot go back to " + std::to_string(scripts.version)};
        }
        static_cast<void>(note(world));
    });
}

void restore_on_join(Registry& registry, KeptComponent kept) {
    registry.on<PlayerJoined>([kept](World& world, PlayerJoined& event) { restore_kept(world, kept, event.player); });
    registry.on<Upgrading>([kept](World& world, Upgrading&) {
        for (uint32_t row = 0; row < world.table<Player>().size(); ++row) {
            const Player player = world.table<Player>().get(row);
            if (world.find_table(*kept.component)->row_of(player.entity.slot) == no_row)
                restore_kept(world, kept, player);
        }
    });
}

void store_in_play(Registry& registry, KeptComponent kept, std::function<void(const std::string&)> on_full) {
    // In every tick, since the player's entity may be gone before the player is.
    registry.extend_system(registry.systems().size() - 1, [kept](World& world) {
        for (uint32_t row = 0; row < world.table<Player>().size(); ++row)
            store_kept(world, kept, world.table<Player>().get(row));
    });
    registry.on<PlayerLeaving>([kept, on_full = std::move(on_full)](World& world, PlayerLeaving& event) {
        if (store_kept(world, kept, event.player)) return;
        on_full(in_quotes(kept.component->name) + " is kept for 100000 accounts, which is the limit, so that of " +
                in_quotes(owner_of_data(event.player)) + " is lost");
    });
}

}  // namespace borough::lua
