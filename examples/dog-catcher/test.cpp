#include <borough/sandbox.hpp>
#include <cstdio>

#include "rules.hpp"

using namespace catcher;

namespace {

int failures = 0;

void expect(bool holds, const char* what) {
    if (holds) return;
    std::printf("failed: %s\n", what);
    ++failures;
}

long count(const std::vector<Act>& acts, std::string_view name) {
    return std::count_if(acts.begin(), acts.end(), [name](const Act& act) { return act.name() == name; });
}

void test_cat(const Game& game) {
    Sandbox sandbox(game, R"(map = "open"
        entity = [{ prefab = "cat", name = "tom", at = [0, 0] }, { prefab = "dog", at = [2, 0] }])");
    const World& world = sandbox.world();
    sandbox.step(30);
    expect(world.read<std::string>(world.find("tom"), "cat.mood") == "flee", "the cat is frightened");
    expect(world.pose(world.find("tom")).at.x < -3_m, "the cat runs away from the dog");
}

// Ann starts beside a stray, 20 m from the kennel.
const std::string street = R"(map = "open"
    prop_kind = [{ name = "start", radius = 0 }, { name = "kennel" }]
    prop = [{ kind = "start", at = [0, 0] }, { kind = "kennel", at = [20, 0] }]
    [[entity]]
    prefab = "dog"
    name = "rex"
    at = [1, 1]
)";

void test_scoring(const Game& game) {
    Sandbox sandbox(game, street);
    World& world = sandbox.world();
    const Player ann = sandbox.join("Ann", "ann", {{"score", 30}}).or_throw();
    expect(!world.hurt(world.find("rex"), 5_x, ann.entity), "a catcher cannot hurt a dog");
    expect(count(sandbox.press(ann, "net"), "refused") == 0, "the net catches the stray");
    world.run("move_to", {{"entity", ann.entity}, {"to", Point{19_m, 0_m}}, {"urgent", true}}).or_throw();
    expect(count(sandbox.step(300), "impounded") == 1, "the dog follows her to the pound");
    expect(world.get<Catcher>(ann.entity).value().score == 40, "the points are added to those that were loaded");
    expect(count(sandbox.press(ann, "net"), "refused") == 1, "the dog has gone");
}

void test_wardens(const Game& game) {
    Sandbox sandbox(game, street);
    World& world = sandbox.world();
    world.spawn("warden", {{"at", Point{0_m, 8_m}}}).or_throw();
    const Player ann = sandbox.join("Ann").or_throw();
    sandbox.press(ann, "net");
    expect(count(sandbox.step(150), "freed") == 1, "the warden comes for the dog");
    expect(!world.has(world.find("rex"), "netted"), "the dog is free");
}

}  // namespace

int main() try {
    const Game game = make_game();
    test_cat(game);
    test_scoring(game);
    test_wardens(game);
    return failures == 0 ? 0 : 1;
} catch (const std::exception& error) {
    std::printf("failed: %s\n", error.what());
    return 1;
}
