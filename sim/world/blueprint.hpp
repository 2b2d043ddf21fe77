#pragma once

#include "sim/world/registry.hpp"
#include "sim/world/world.hpp"

namespace borough {

// A component and one of its fields, as "line_patrol.speed" names them. With no field it is the component itself.
struct FieldPath {
    const TableInfo* component = nullptr;
    const FieldInfo* field = nullptr;
};

// Finds what a scenario or a command may set. `other_keys` are offered too when the path is unknown.
Result<FieldPath> find_editable(const Registry& registry, std::string_view path,
                                std::vector<std::string_view> other_keys = {});

// Finds a field that a game may read or expose.
Result<FieldPath> find_public(const Registry& registry, std::string_view path);

// A set of components with their values, from which entities are made: a prefab, unpacked and perhaps altered.
class Blueprint {
public:
    explicit Blueprint(const Registry& registry) : registry_(&registry), components_(registry.tables().size()) {}
    Blueprint(const World& world, Index<Prefab> prefab);

    template <class T>
    bool has() const {
        return !labelled(T::label).empty();
    }
    template <class T>
    T get() const {
        T value;
        const Bytes& held = labelled(T::label);
        if (!held.empty()) std::memcpy(static_cast<void*>(&value), held.data(), sizeof(T));
        return value;
    }
    template <class T>
    void put(const T& value) {
        std::memcpy(add(*registry_->find_labelled(T::label)), &value, sizeof(T));
    }

    // Applies `without`, shorthands and "component.field" keys, then checks that each part has what it needs.
    void alter(CommandCall& call, const std::vector<Argument>& arguments, std::span<const std::string_view> other_keys);

    // How it differs from the defaults.
    std::vector<PrefabPart> parts() const;

    // Makes an entity and runs the spawn hooks. `placed` says that the position is meant, and not left to them.
    Result<EntityId> spawn(World& world, bool placed) const;

private:
    const Bytes& labelled(std::string_view label) const {
        return components_[registry_->index_of(*registry_->find_labelled(label))];
    }
    uint8_t* add(const TableInfo& component);
    void remove(CommandCall& call, const Argument& without);

    const Registry* registry_;
    Index<Prefab> prefab_;
    std::vector<Bytes> components_;  // a struct for each table of the registry, or nothing
};

}  // namespace borough
