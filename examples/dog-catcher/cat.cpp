#include "rules.hpp"

namespace catcher {
namespace {

enum class Mood : uint8_t { nap, prowl, flee };
constexpr auto choices(Mood) { return names("nap", "prowl", "flee"); }

struct Cat {
    Metres wariness = 5_m;
    Mood mood = Mood::nap;
    Tick until = 0;
    Point goal;

    static constexpr std::string_view label = "cat";
    static constexpr auto fields() {
        return field_list(field("wariness", &Cat::wariness).range(0_m, 50_m),
                          field("mood", &Cat::mood).working().in_spare(Spare::activity),
                          field("until", &Cat::until).working(), field("goal", &Cat::goal).working());
    }
};

// It naps, prowls to somewhere near, and runs from the nearest dog.
void think(World& world, EntityId self, Cat& cat) {
    const Pose pose = world.pose(self);
    for (const EntityId other : world.near(pose, cat.wariness)) {
        if (world.kind(other) != "dog") continue;
        cat.mood = Mood::flee;
        cat.until = world.after(1.5_s);
        return world.walk(self, direction_of(pose.at - world.pose(other).at) * 7_mps);
    }
    if (world.tick() >= cat.until) {
        Random random = world.random(self, "cat.whim");
        cat.mood = cat.mood == Mood::nap ? Mood::prowl : Mood::nap;
        cat.until = world.after(random.between(4_s, 12_s));
        cat.goal = pose.at + direction_of(random.angle()) * 8_m;
    }
    if (cat.mood == Mood::nap) world.stand(self);
    if (cat.mood == Mood::prowl && world.travel(self, {{cat.goal, pose.level}, 1_mps}) != Journey::under_way)
        cat.until = 0;
}

}  // namespace

void add_cats(Game& game) {
    game.component<Cat>();
    game.mind<Cat>("cats", think);
    game.prefab("cat", {{"kind", "cat"},
                        {"body.radius", 0.12_m},
                        {"body.mass", 4},
                        {"character", {}},
                        {"health.points", 9},
                        {"animal", {}},
                        {"cat", {}}});
}

}  // namespace catcher
