#include "sim/city/pedestrians/pedestrian.hpp"
#include "sim/mechanics/body_scan.hpp"
#include "sim/mechanics/health.hpp"
#include "sim/mechanics/seats.hpp"

namespace borough {
namespace {

struct Fear {
    Point of;
    Tick until = 0;

    static constexpr std::string_view label = "fear";
    static constexpr auto fields() {
        return field_list(field("of", &Fear::of).working(), field("until", &Fear::until).working());
    }
};

void notice_danger(World& world) {
    const Columns<Pedestrian> people = world.table<Pedestrian>();
    const Metres earshot = world.single<PedestrianTuning>().fright;
    for (const Act& act : world.acts()) {
        if (const std::optional<Hit> hit = act.as<Hit>(); hit && world.has<Pedestrian>(hit->target))
            take_fright(world, hit->target, hit->from);
        if (const std::optional<PullOut> theft = act.as<PullOut>(); theft && world.has<Pedestrian>(theft->target))
            take_fright(world, theft->target, act.at);
        if (const std::optional<Shot> shot = act.as<Shot>(); !shot || !shot->loud) continue;
        std::vector<Slot> hearers = bodies_within(world.table<Body>(), act.at, earshot);
        std::erase_if(hearers, [&](Slot slot) { return !people.has(slot) || world.id_of(slot) == act.by; });
        // The order decides which rows their fears take, and so the hash.
        std::ranges::sort(hearers, {}, [&](Slot slot) { return people.row_of(slot); });
        for (const Slot slot : hearers) take_fright(world, world.id_of(slot), act.at);
    }
}

void flee(World& world) {
    const Columns<Fear> fears = world.table<Fear>();
    const Locomotion locomotion(world);
    const Speed run = world.single<PersonTuning>().run;
    // Backward, as removing a row moves the last one.
    for (uint32_t row = fears.size(); row-- > 0;) {
        const Slot slot = fears.slot_of(row);
        const Fear fear = fears.get(row);
        if (world.tick() >= fear.until) {
            fears.untyped().detach(slot);
        } else if (locomotion.claims.take(slot) && (slot + world.tick()) % decision_ticks(world) == 0) {
            const Body body = locomotion.bodies.get(slot);
            const Direction away =
                escape_from(world.map(), locomotion.standing, body.position, body.level, body.facing, fear.of);
            if (away == Direction{}) {
                locomotion.stand(slot);
            } else {
                locomotion.walk(
                    slot, {.ahead = away, .speed = run, .straight_for = locomotion.standing.empty() ? 0_m : 2.5_m});
            }
        }
    }
}

}  // namespace

void take_fright(World& world, EntityId person, Point of) {
    const PedestrianTuning tuning = world.single<PedestrianTuning>();
    if (!is_living(world, person) || world.get<Body>(person).indoors) return;
    world.put(person,
              Fear{of, world.after(world.random(person, "fear").between(tuning.flight_min, tuning.flight_max))});
}

bool is_afraid(const World& world, Slot slot) { return world.table<Fear>().has(slot); }

void register_fear(Registry& registry) {
    registry.component<Fear, Character>();
    registry.system(Stage::decide, "fear", flee);
    registry.system(Stage::react, "pedestrian_frights", notice_danger);
}

}  // namespace borough
