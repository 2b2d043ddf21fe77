#pragma once

// The parts of upgrade().

#include "sim/world/upgrade.hpp"

namespace borough {

// The stored column of that field, by its name or its former one. Null if there is none.
const StoredColumn* column_for(const StoredTable& table, const FieldInfo& field);

// The state with the registry's tables and fields, and values that fit them.
Result<Bytes> migrate_state(const Registry& registry, const Archive& stored, UpgradeReport& report);

// Renames and drops the keys of a stored scenario as migrate_state() does the fields that they set.
void migrate_keys(const Registry& registry, const Archive& stored, Setup& setup);

void take_prefabs(World& world, ContentArriving& content);

// `old_defaults` is null if they are not known.
void take_tuning(World& world, ContentArriving& content, const Archive* old_defaults);

}  // namespace borough
