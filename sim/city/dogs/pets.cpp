// Dogs that a game has a say over: pets, and dogs with tasks.

#include "sim/city/dogs/dog_mind.hpp"
#include "sim/city/population.hpp"
#include "sim/city/tasks.hpp"
#include "sim/mechanics/health.hpp"

namespace borough {
namespace {

struct Adopt {
    EntityId entity;
    EntityId owner;
    bool lead = true;

    static constexpr std::string_view label = "adopt";
    static constexpr auto fields() {
        return field_list(field("entity", &Adopt::entity).required(), field("owner", &Adopt::owner).required(),
                          field("lead", &Adopt::lead));
    }
};

struct Disown {
    EntityId entity;

    static constexpr std::string_view label = "disown";
    static constexpr auto fields() { return field_list(field("entity", &Disown::entity).required()); }
};

Status adopt_dog(World& world, const Adopt& command) {
    const EntityId id = command.entity;
    if (!world.has<Dog>(id) || !is_living(world, id)) return Error{"only a living dog can be a pet"};
    const EntityId owner = world.get<Dog>(id).owner;
    const bool has_owner = is_owned(world, id, owner);
    if (has_owner && owner != command.owner) return Error{"that dog has another owner"};
    if (Status given = has_owner ? Status{} : give_owner(world, id, command.owner); !given) return given;
    world.put(id, Pet{command.lead});
    // The crowd clears its own away.
    world.table<CrowdMember>().untyped().detach(id.slot);
    return {};
}

// The `leads` system makes a stray of a dog whose walker no longer has it.
Status disown_dog(World& world, const Disown& command) {
    const EntityId id = command.entity;
    if (!world.has<Dog>(id) || !is_owned(world, id, world.get<Dog>(id).owner))
        return Error{"the entity is nobody's dog"};
    world.put(world.get<Dog>(id).owner, DogWalker{});
    world.table<Pet>().untyped().detach(id.slot);
    return {};
}

}  // namespace

void keep_company(DogMoment& moment) {
    const World& world = moment.world();
    const Body owner = world.get<Body>(moment.dog.owner);
    const bool is_wanted_on_lead =
        !world.has<Pet>(moment.id) || (world.get<Pet>(moment.id).lead && is_living(world, moment.dog.owner));
    const bool is_near = !owner.indoors && within(moment.at, owner.position, loose_range) &&
                         !is_cut_off(moment, motion_of(world.table<Body>(), moment.dog.owner.slot));
    if (is_near && !is_wanted_on_lead) return walk_to_heel(moment);
    moment.begin(DogActivity::come_back, moment.tuning.return_time, moment.tuning.return_time);
    come_back(moment);
}

bool can_jump_in(const World& world, EntityId dog, EntityId owner) {
    const EntityId car = vehicle_of(world, owner);
    return car && world.has<Pet>(dog) && !world.has<Task>(dog) && is_stopped(world, car) && is_at_hand(world, dog, car);
}

void slip_leads(World& world) {
    const Columns<Dog> dogs = world.table<Dog>();
    const Columns<const Pet> pets = world.table<Pet>();
    for (uint32_t row = 0; row < pets.size(); ++row) {
        const uint32_t dog = dogs.row_of(pets.slot_of(row));
        const bool can_be_held = pets[&Pet::lead][row] && is_living(world, dogs[&Dog::owner][dog]);
        if (!can_be_held) dogs[&Dog::on_lead][dog] = false;
    }
    const Columns<const Task> tasks = world.table<Task>();
    for (uint32_t row = 0; row < tasks.size(); ++row) {
        const uint32_t dog = dogs.row_of(tasks.slot_of(row));
        if (dog == no_row) continue;
        const Order order = tasks[&Task::order][row];
        const DogActivity on_the_way = order == Order::follow ? DogActivity::follow : DogActivity::wander;
        dogs[&Dog::on_lead][dog] = false;
        dogs[&Dog::activity][dog] = order == Order::stand ? DogActivity::stand : on_the_way;
    }
}

void register_pets(Registry& registry) {
    registry.component<Pet, Dog>();
    registry.command<Adopt>(adopt_dog);
    registry.command<Disown>(disown_dog);
}

}  // namespace borough
