#pragma once

#include "protocol/messages/session.hpp"
#include "sim/world/world.hpp"

namespace borough {

// The prefabs, acts and fields that clients may be told of, as field lists mark them and the world exposes them.
class ReplicatedSchema {
public:
    explicit ReplicatedSchema(const World& world);

    // Fills in the prefabs, weapons, acts and fields.
    void describe(Welcome& welcome) const;

    // Asked of each entity that a field refers to. One that it denies is written as nobody.
    using MayName = FunctionRef<bool(EntityId)>;

    // Replaces `out` with those fields that the audience may see, as far as they fit.
    void pack_entity(Bytes& out, Slot slot, Audience audience, size_t most_bytes, MayName may_name) const;
    // The same with only those that are for its team and no wider.
    void pack_for_team(Bytes& out, Slot slot, size_t most_bytes, MayName may_name) const;
    bool has_team_fields() const { return has_team_fields_; }
    // Notes which entities are players', for their names, and which have other fields for everyone.
    void begin_snapshot();
    // False for nearly all of those for which pack_entity() has nothing for everyone, and far quicker.
    bool may_show_fields(Slot slot) const { return shows_fields_[slot] != 0; }

    struct ShownField {
        const FieldInfo* info;
        uint32_t index;  // among the Welcome's
        Audience audience = Audience::server;
    };
    struct ActType {
        const Schema* schema;
        uint16_t index;
        Audience audience;  // the widest of its fields'
        std::vector<ShownField> fields;
    };
    // Null for an act that no client may see.
    const ActType* type_of(const Act& act) const;
    static Bytes pack_act(const Act& act, const ActType& type, Audience audience, MayName may_name);

private:
    struct ShownComponent {
        size_t table;
        Audience audience;
        std::vector<ShownField> fields;
    };

    ShownField add(std::string name, const FieldInfo& info);
    void add_components();
    void add_acts();
    void note_odd_footprints(Chunk slots);
    void pack_footprint(Bytes& out, Slot slot) const;
    template <class F>
    void pack_components(Bytes& out, Slot slot, Audience audience, F is_wanted, size_t most_bytes,
                         MayName may_name) const;

    const World& world_;
    std::vector<PrefabSpec> prefabs_;
    std::vector<FieldSpec> fields_;
    std::vector<ShownComponent> components_;
    std::vector<ActType> acts_;
    bool has_team_fields_ = false;
    std::vector<uint16_t> player_row_of_slot_;  // may be stale, so it is checked against the table
    std::vector<uint8_t> shows_fields_;         // by slot
};

}  // namespace borough
