#include "sim/world/appearance.hpp"

#include "sim/world/registry.hpp"

namespace borough {

Appearances::Appearances(const Registry& registry) {
    for (const TableInfo& table : registry.tables()) {
        for (const FieldInfo& field : table.schema->fields) {
            if (field.spare == Spare::none) continue;
            BOROUGH_ASSERT(table.storage != Storage::rows &&
                           field.size() == (field.spare == Spare::link ? sizeof(EntityId) : 1));
            Source& source = sources_.emplace_back(Source{registry.index_of(table), &field, {}});
            for (const std::string_view choice : field.choices) {
                const auto known = std::find(activities_.begin(), activities_.end(), choice) - activities_.begin();
                if (static_cast<size_t>(known) == activities_.size()) activities_.push_back(choice);
                source.activity_of_choice.push_back(static_cast<uint8_t>(known));
            }
        }
    }
    BOROUGH_ASSERT(activities_.size() <= 256);
}

void Appearances::collect(const World& world, std::vector<Appearance>& by_slot) const {
    by_slot.assign(world.slot_count(), {});
    for (const Source& source : sources_) {
        const Table& table = world.tables()[source.table];
        for (uint32_t row = 0; row < table.size(); ++row) {
            const Slot slot = table.slot_of(row);
            if (table.row_of(slot) != row || slot >= by_slot.size()) continue;
            const uint8_t* cell = table.cell(*source.field, row);
            Appearance& shown = by_slot[slot];
            if (source.field->spare == Spare::flag) {
                shown.flag = *cell != 0;
            } else if (source.field->spare == Spare::link) {
                std::memcpy(static_cast<void*>(&shown.link), cell, sizeof(EntityId));
                if (!world.alive(shown.link)) shown.link = {};
            } else if (*cell < source.activity_of_choice.size() && source.activity_of_choice[*cell] != 0) {
                // "idle" hides nothing, so a component can leave the activity to others.
                shown.activity = source.activity_of_choice[*cell];
            }
        }
    }
}

}  // namespace borough
