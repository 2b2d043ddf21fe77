// A game in two versions, on the public API alone. The second adds a component, a prefab and a weapon.

#include <borough/game.hpp>
#include <cstdio>

namespace {

using namespace borough::game;

struct Purse {
    uint32_t coins = 0;

    static constexpr std::string_view label = "purse";
    static constexpr auto fields() { return field_list(field("coins", &Purse::coins).seen_by(Audience::owner)); }
};

struct Shield {
    uint32_t charge = 5;

    static constexpr std::string_view label = "shield";
    static constexpr auto fields() { return field_list(field("charge", &Shield::charge).seen_by(Audience::owner)); }
};

Status give_shields(World& world, uint32_t old_version) {
    if (world.find("veto")) return Error{"there is a veto"};
    for (const Player& player : world.players()) world.put(player.entity, Shield{100 + old_version});
    return {};
}

void earn(World& world) {
    world.each<Purse>([](EntityId, Purse& purse) { purse.coins += QUEST_VERSION; });
}

}  // namespace

int main(int argc, char** argv) {
    Game game("quest", QUEST_VERSION);
    game.component<Purse>();
    game.prefab("player", {{"purse", {}}});
    game.system(Stage::upkeep, "earning", earn);
    if (QUEST_VERSION >= 2) {
        game.component<Shield>();
        game.prefab("player", {{"shield", {}}});
        game.prefab("dragon", {{"extends", "dog"}, {"kind", "dragon"}});
        game.weapon("axe", {{"delivery", "melee"}, {"damage", 8}});
        game.on_upgrade(give_shields);
    }
    // Borough has both names too: one since release 0.1, and one only later.
    std::string said;
    game.option("--seed WORD", "Said at the end", said);
    game.option("--keep-days WORD", "Said at the end", said);
    const int status = run_program(game, argc, argv);
    if (!said.empty()) std::fprintf(stderr, "the quest says %s\n", said.c_str());
    return status;
}
