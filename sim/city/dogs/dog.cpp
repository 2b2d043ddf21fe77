#include "sim/city/dogs/dog_mind.hpp"
#include "sim/city/tasks.hpp"
#include "sim/core/prefetch.hpp"
#include "sim/mechanics/health.hpp"

namespace borough {
namespace {

constexpr Ratio pace_during_sniff = 0.5_x;
constexpr Seconds longest_halt = 0.8_s;

struct DogActs : Effects<Act> {};

void decide_one_dog(DogMoment& moment) {
    Dog& dog = moment.dog;
    if (!is_owned(moment.world(), moment.id, dog.owner)) {
        dog.owner = {};
        dog.on_lead = false;
    }
    if (dog.activity == DogActivity::tumble) return;
    if (dog.activity != DogActivity::dodge) watch_for_cars(moment);
    switch (dog.activity) {
        case DogActivity::sniff: return sniff(moment);
        case DogActivity::bolt: return bolt(moment);
        case DogActivity::come_back: return come_back(moment);
        case DogActivity::dodge: return dodge(moment);
        default: break;
    }
    if (dog.on_lead) return walk_to_heel(moment);
    return dog.owner ? keep_company(moment) : live_as_stray(moment);
}

void fetch_surroundings(const Walking& walking, Columns<const Dog> dogs, Chunk rows) {
    const Map& map = walking.map;
    const auto each_cell = [&](auto fetch) {
        for (const Index<NavCell> cell : std::span(dogs[&Dog::cell], rows.end).subspan(rows.begin)) {
            if (map.nav_cells.has(cell)) fetch(map.nav_cells[cell]);
        }
    };
    dogs.untyped().prefetch_rows(rows.begin, rows.end);
    each_cell([](const NavCell& cell) { prefetch(&cell); });
    walking.fetch_ways(dogs.untyped(), rows);
    each_cell([&](const NavCell& cell) { prefetch(map.nav_edges[cell.edges].data()); });
}

// Dogs' slots lie far apart, so each has cache lines of its own. Its owner's are mostly the same ones.
void fetch_dog(const Walking& walking, const OpenGround& open, Slot slot) {
    const World& world = walking.world;
    walking.locomotion.prefetch(slot);
    walking.locomotion.bodies.prefetch(slot, &Body::velocity, &Body::facing, &Body::indoors, &Body::height,
                                       &Body::climb);
    world.table<SlotState>().prefetch(slot, &SlotState::generation, &SlotState::alive);
    world.table<DogWalker>().untyped().prefetch_row_of(slot);
    open.prefetch(slot);
}

void decide_dogs(World& world) {
    constexpr uint32_t fetched_ahead = 3;
    const Columns<Dog> dogs = world.table<Dog>();
    const DogTuning tuning = world.single<DogTuning>();
    const Walking walking(world, chunk_count(dogs.size(), 256));
    const OpenGround& open = world.cache<OpenGround>();
    DogActs& acts = world.cache<DogActs>();
    acts.reset(chunk_count(dogs.size(), 256));
    const auto decide_chunk = [&](Chunk chunk) {
        for_due_runs(world, chunk, [&](Chunk run) { fetch_surroundings(walking, dogs, run); });
        SteeringBatch walks(walking.locomotion);
        for_due_rows(world, chunk, [&](uint32_t row) {
            fetch_dog(walking, open, dogs.slot_of(std::min(row + fetched_ahead, chunk.end - 1)));
            const EntityId id = world.id_of(dogs.slot_of(row));
            const Body body = walking.locomotion.bodies.get(id.slot);
            if (body.indoors || walking.locomotion.claims.taken(id.slot)) return;
            DogMoment moment{walking,       tuning,        chunk,      acts.of(chunk),         walks, open, id,
                             dogs.get(row), body.position, body.level, world.random(id, "dog")};
            decide_one_dog(moment);
            dogs.set(row, moment.dog);
        });
        walks.finish();
    };
    for_chunks(world.executor(), dogs.size(), decide_chunk, 256);
    walking.finish();
    acts.for_each([&](const Act& act) { world.emit(act); });
}

// A walker eases during a sniff, halts briefly when the lead tightens, and waits while the dog is loose.
void mind_pets(World& world) {
    const Columns<DogWalker> walkers = world.table<DogWalker>();
    const Columns<Dog> dogs = world.table<Dog>();
    const Locomotion locomotion(world);
    const Tick halt_ticks = world.ticks(longest_halt);
    for (uint32_t row = 0; row < walkers.size(); ++row) {
        const Slot slot = walkers.slot_of(row);
        Ratio& restraint = locomotion.characters[&Character::restraint][slot];
        restraint = 1_x;
        const uint32_t pet = world.row_of<Dog>(walkers[&DogWalker::pet][row]);
        if (pet == no_row) continue;
        const Dog dog = dogs.get(pet);
        if (dog.activity == DogActivity::sniff) restraint = pace_during_sniff;
        if (dog.taut_ticks > 0 && dog.taut_ticks <= halt_ticks) restraint = 0_x;
        // Only someone with a mind of their own waits: a player does as they please.
        if (dog.on_lead || !world.table<Walker>().has(slot)) continue;
        const bool is_let_loose =
            world.table<Pet>().has(dogs.slot_of(pet)) || world.table<Task>().has(dogs.slot_of(pet));
        if (is_let_loose || !locomotion.claims.take(slot)) continue;
        locomotion.stand(slot);
        locomotion.face(slot, locomotion.bodies[&Body::position][dogs.slot_of(pet)]);
    }
}

// Puts a dog with no place of its own beside its walker.
Status meet_owner(Spawning& spawning) {
    World& world = spawning.world;
    const EntityId owner = world.get<Dog>(spawning.entity).owner;
    if (!owner) return {};
    if (!spawning.placed && world.has<Body>(owner)) {
        put_beside(world, spawning.entity, owner);
        spawning.placed = true;
    }
    if (Status placed = place_body(spawning); !placed) return placed;
    return give_owner(world, spawning.entity, owner);
}

void bring_dog_along(World& world, Teleported& event) {
    if (!world.has<DogWalker>(event.entity)) return;
    const EntityId pet = world.get<DogWalker>(event.entity).pet;
    if (!world.has<Dog>(pet)) return;
    Dog dog = world.get<Dog>(pet);
    if (!dog.on_lead || dog.owner != event.entity) return;
    put_beside(world, pet, event.entity);
    Locomotion(world).stand(pet.slot);
    dog.activity = DogActivity::heel;
    dog.lured = false;
    dog.trail = world.get<Body>(event.entity).position;
    world.put(pet, dog);
}

}  // namespace

void DogMoment::calm_down() {
    dog.followed = {};
    walking.forget_way(id.slot);
    locomotion().end_journey(id.slot);
    if (dog.owner && !dog.on_lead) return begin(DogActivity::come_back, tuning.return_time, tuning.return_time);
    begin(dog.on_lead ? DogActivity::heel : DogActivity::wander);
}

Status give_owner(World& world, EntityId id, EntityId owner) {
    if (!world.has<Character>(owner) || world.has<Animal>(owner) || !is_living(world, owner))
        return Error{"a dog's owner must be a living person"};
    if (world.has<DogWalker>(owner) && world.alive(world.get<DogWalker>(owner).pet))
        return Error{"that owner already has a dog"};
    const DogTuning tuning = world.single<DogTuning>();
    const Body walker = world.get<Body>(owner);
    const Body body = world.get<Body>(id);
    Dog dog = world.get<Dog>(id);
    dog.owner = owner;
    dog.on_lead = within(body.position, walker.position, tuning.lead) &&
                  !is_parted_by_height(world.map(), body, walker, tuning.lead);
    dog.activity = dog.on_lead ? DogActivity::heel : DogActivity::come_back;
    dog.until = dog.on_lead ? 0 : world.after(tuning.return_time);
    dog.walker_moved_at = world.tick();
    dog.trail = walker.position;
    world.put(id, dog);
    world.put(owner, DogWalker{id});
    return {};
}

void register_dog_walkers(Registry& registry) {
    registry.component<DogWalker, Character>();
    registry.system(Stage::decide, "dog_walkers", mind_pets);
}

void register_dogs(Registry& registry) {
    registry.component<Dog, Walker, Navigator>();
    register_pets(registry);
    registry.single<DogTuning>();
    registry.act<Bark>();
    registry.shorthand("owner", "dog.owner");
    registry.on_spawn<Dog>(meet_owner);
    registry.on<Teleported>(bring_dog_along);
    registry.prefab("dog_walker", {{"extends", "pedestrian"}, {"dog_walker", {}}});
    registry.prefab("dog", {{"kind", "dog"},
                            {"body.radius", 0.2_m},
                            {"body.mass", 20},
                            {"character.agility", 9},
                            {"character.jump_speed", 2},
                            {"health.points", 30},
                            {"walker", {}},
                            {"navigator", {}},
                            {"animal", {}},
                            {"dog", {}}});
    registry.system(Stage::decide, "dogs", decide_dogs);
    registry.system(Stage::react, "dog_frights", frighten_dogs);
    registry.system(Stage::react, "leads", hold_leads);
}

}  // namespace borough
