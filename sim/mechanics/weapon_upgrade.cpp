#include "sim/mechanics/weapon_upgrade.hpp"

#include "sim/mechanics/arsenal.hpp"

namespace borough {
namespace {

// Components name theirs in a field `weapon`, as a missile and a ranged attack do.
std::vector<bool> weapons_in_use(const World& world) {
    std::set<std::string_view> named;
    for (const Table& table : world.tables()) {
        const FieldInfo* field = table.schema().find("weapon");
        if (field == nullptr || field->unit != Unit::text) continue;
        for (uint32_t row = 0; row < table.size(); ++row) {
            const std::string_view text(reinterpret_cast<const char*>(table.cell(*field, row)), field->count);
            named.insert(text.substr(0, text.find('\0')));
        }
    }
    const NamedRows<Weapon> weapons = weapons_of(world);
    std::vector<bool> is_used(weapons.size());
    for (const std::string_view name : named) {
        if (const uint32_t row = weapons.find(name); row != no_row) is_used[row] = true;
    }
    return is_used;
}

bool is_same_weapon(const Weapon& a, const Weapon& b) {
    return members_of<Weapon>([&](auto... member) { return ((a.*member == b.*member) && ...); });
}

void retire_weapons(World& world, ContentArriving& content) {
    const Columns<Weapon> weapons = world.table<Weapon>();
    const std::vector<bool> is_used = weapons_in_use(world);
    std::vector<std::string> kept;
    std::vector<std::string> dropped;
    for (uint32_t row = 0; row < weapons.size(); ++row) {
        const Weapon weapon = weapons.get(row);
        if (weapon.name.empty() || weapons_of(content.fresh).holding(weapon.name.view()) != no_row) continue;
        if (!content.is_new_version && !weapon.carried) continue;
        (is_used[row] ? kept : dropped).emplace_back(weapon.name.view());
        take_from_all(world, row);
        if (!is_used[row]) weapons.set(row, {});
        weapons[&Weapon::carried][row] = false;
    }
    content.report.add_names(UpgradeReport::Kind::change, "dropped weapons", dropped);
    content.report.add_names(UpgradeReport::Kind::loss,
                             "weapons that have gone, but are kept for the entities that use them", kept);
}

}  // namespace

void take_weapons(World& world, ContentArriving& content) {
    const Columns<Weapon> weapons = world.table<Weapon>();
    const Columns<const Weapon> fresh = content.fresh.table<Weapon>();
    std::vector<std::string> added;
    std::vector<std::string> altered;
    for (uint32_t i = 0; i < fresh.size(); ++i) {
        const Weapon weapon = fresh.get(i);
        if (const uint32_t row = weapons_of(world).holding(weapon.name.view()); row != no_row) {
            if (!is_same_weapon(weapons.get(row), weapon)) altered.emplace_back(weapon.name.view());
            weapons.set(row, weapon);
            continue;
        }
        added.emplace_back(weapon.name.view());
        const uint32_t empty_row = weapons_of(world).holding("");
        weapons.set(empty_row != no_row ? empty_row : weapons.append({}), weapon);
    }
    content.report.add_names(UpgradeReport::Kind::change, "new weapons", added);
    content.report.add_names(UpgradeReport::Kind::change, "changed weapons", altered);
    retire_weapons(world, content);
}

}  // namespace borough
