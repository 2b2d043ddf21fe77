#include "rules.hpp"

namespace catcher {
namespace {

// What the host loads for a player.
struct Saved {
    uint32_t score = 0;

    static constexpr std::string_view label = "saved";
    static constexpr auto fields() { return field_list(field("score", &Saved::score)); }
};

Status become_catcher(World& world, Joining& joining) {
    const Result<Saved> saved = joining.data<Saved>();
    if (!saved) return saved.error();
    joining.prefab = "catcher";
    joining.arguments.push_back({"catcher.score", saved->score});
    if (const std::vector<Place> starts = world.props("start"); !starts.empty())
        joining.arguments.push_back({"at", starts[joining.player.id % starts.size()].at});
    return {};
}

void spare_animals(World& world, Damage& damage) {
    if (world.has<Catcher>(damage.by) && world.has(damage.target, "animal")) damage.vetoed = true;
}

}  // namespace

Game make_game() {
    Game game("dog_catcher", 1, {"dogs", "enemies"});
    add_catching(game);
    add_wardens(game);
    add_cats(game);
    game.prefab("catcher", {{"extends", "player"}, {"catcher", {}}});
    game.on_joining(become_catcher);
    game.on_damage(spare_animals);
    return game;
}

}  // namespace catcher
