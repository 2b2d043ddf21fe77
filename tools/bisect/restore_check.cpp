#include "tools/bisect/restore_check.hpp"

#include "sim/world/checkpoint.hpp"
#include "sim/world/step.hpp"

namespace borough {
namespace {

bool same_act(const Act& a, const Act& b) {
    // Field by field, as the padding between them may hold anything.
    const auto same_field = [&](const FieldInfo& field) {
        return std::memcmp(a.details.data() + field.offset, b.details.data() + field.offset, field.size()) == 0;
    };
    return a.type == b.type && a.by == b.by && a.at == b.at &&
           std::all_of(a.type->fields.begin(), a.type->fields.end(), same_field);
}

Differences differences_between(const World& a, const World& b) {
    Bytes first;
    Bytes second;
    save(a, first);
    save(b, second);
    return diff(Archive::parse(first).or_throw(), Archive::parse(second).or_throw());
}

}  // namespace

std::optional<RestoreFailure> step_checking_restore(World& world, const TickInputs& inputs, Bytes& saved) {
    save(world, saved);
    Result<World> copy = load(world.registry(), world.shared_map(), saved, world.executor());
    std::optional<RestoreFailure> failure;
    if (!copy) {
        failure = {world.tick(), {}, "the saved world does not load: " + copy.error().message};
    } else if (hash_of(*copy) != hash_of(world)) {
        failure = {world.tick(), {}, "the loaded copy is not what was saved", differences_between(world, *copy)};
    } else {
        copy->begin_tick(inputs);
    }
    step(world, inputs, [&](size_t index) {
        if (failure) return;
        const SystemInfo& system = world.registry().systems()[index];
        system.run(*copy);
        const std::span<const Act> acts = world.acts();
        if (hash_of(*copy) != hash_of(world)) {
            failure = {world.tick(), system.name, "the loaded copy's state differs", differences_between(world, *copy)};
        } else if (!std::equal(acts.begin(), acts.end(), copy->acts().begin(), copy->acts().end(), same_act)) {
            failure = {world.tick(), system.name, "the loaded copy's acts differ"};
        }
    });
    return failure;
}

}  // namespace borough
