#include "sim/city/mix.hpp"

#include "sim/city/dogs/dog.hpp"
#include "sim/city/pedestrians/pedestrian.hpp"
#include "sim/city/traffic/driver.hpp"
#include "sim/world/blueprint.hpp"
#include "sim/world/prefabs.hpp"
#include "sim/world/upgrade.hpp"

namespace borough {
namespace {

constexpr uint32_t max_mix_entries = 1024;
constexpr auto usual_prefabs = names("car", "pedestrian", "dog");

// The prefab goes by name, as an upgrade may move its row.
struct MixEntry {
    MixGroup group = MixGroup::cars;
    Name prefab;
    Ratio weight;
    EntityId region;  // nobody for the whole world

    static constexpr std::string_view label = "mixes";
    static constexpr auto fields() {
        using T = MixEntry;
        return field_list(field("group", &T::group), field("prefab", &T::prefab),
                          field("weight", &T::weight).not_negative(), field("region", &T::region));
    }
};

struct MixHeading {
    EntityId region;

    static constexpr std::string_view label = "mix";
    static constexpr auto fields() { return field_list(field("region", &MixHeading::region)); }
};

// The component that the group's prefabs need, if this one lacks it.
std::string_view lack_of(const Blueprint& blueprint, MixGroup group) {
    if (group == MixGroup::cars) return blueprint.has<Driver>() ? "" : Driver::label;
    if (group == MixGroup::dogs) return blueprint.has<Dog>() ? "" : Dog::label;
    return blueprint.has<Pedestrian>() ? "" : Pedestrian::label;
}

struct MixOrder {
    std::array<bool, 3> names_group{};
    std::vector<MixEntry> entries;
};

// Its key is "cars.van", or "cars" with an empty table to go back to the usual.
void read_mix_entry(CommandCall& call, const Argument& argument, MixOrder& order) {
    constexpr auto groups = choices(MixGroup{});
    const std::string_view key = argument.key;
    const std::string_view group_name = key.substr(0, key.find('.'));
    const auto found = std::ranges::find_if(groups, [&](auto name) { return same_keyword(name, group_name); });
    if (found == groups.end()) return call.report(argument.key, unknown_name_error("group", group_name, groups));
    MixEntry entry{static_cast<MixGroup>(found - groups.begin())};
    order.names_group[static_cast<size_t>(entry.group)] = true;
    if (key == group_name && argument.value.kind == Value::Kind::table) return;
    if (key == group_name)
        return call.report(argument.key, in_quotes(key) + " must be weights of prefabs, as in { car = 6, van = 1 }");

    const std::string_view name = key.substr(group_name.size() + 1);
    const Result<Index<Prefab>> prefab = find_prefab(call.world, name);
    if (!prefab) return call.report(argument.key, prefab.error());
    if (const std::string_view lack = lack_of(Blueprint(call.world, *prefab), entry.group); !lack.empty()) {
        return call.report(argument.key, "the prefab " + in_quotes(name) + " cannot be among the " +
                                             std::string(*found) + ", as it has no " + in_quotes(lack));
    }
    entry.prefab = call.world.table<Prefab>()[&Prefab::name][prefab->value];
    call.assign_argument(argument, *schema_of<MixEntry>().find("weight"), reinterpret_cast<uint8_t*>(&entry.weight));
    order.entries.push_back(entry);
}

void check_weights(CommandCall& call, const MixOrder& order) {
    for (const MixEntry& entry : order.entries) {
        const auto counts = [&](const MixEntry& other) { return other.group == entry.group && other.weight > 0_x; };
        if (std::ranges::any_of(order.entries, counts)) continue;
        return call.report("", "the mix of " + std::string(name_of(entry.group)) + " needs a weight that is above 0");
    }
}

template <class F>
std::vector<MixEntry> entries_that(const World& world, F is_kept) {
    const Columns<const MixEntry> table = world.table<MixEntry>();
    std::vector<MixEntry> kept;
    for (uint32_t row = 0; row < table.size(); ++row) {
        if (is_kept(table.get(row))) kept.push_back(table.get(row));
    }
    return kept;
}

void store_mix(World& world, const std::vector<MixEntry>& entries) {
    world.table<MixEntry>().untyped().resize(0);
    for (const MixEntry& entry : entries) world.table<MixEntry>().append(entry);
}

// Each group that it names gets the new weights in place of all its old ones.
void set_mix(CommandCall& call) {
    World& world = call.world;
    MixHeading heading;
    std::vector<Argument> weights;
    call.bind(schema_of<MixHeading>(), &heading, &weights);
    MixOrder order;
    for (const Argument& weight : weights) read_mix_entry(call, weight, order);
    if (call.problems.empty()) check_weights(call, order);
    if (!call.should_apply()) return;
    if (heading.region && !world.has<Region>(heading.region))
        return call.report("region", "the entity has no \"region\"");
    std::vector<MixEntry> entries = entries_that(world, [&](const MixEntry& entry) {
        const bool is_replaced = entry.region == heading.region && order.names_group[static_cast<size_t>(entry.group)];
        return !is_replaced && (!entry.region || world.alive(entry.region));
    });
    for (MixEntry& entry : order.entries) {
        entry.region = heading.region;
        if (entry.weight > 0_x) entries.push_back(entry);
    }
    if (entries.size() > max_mix_entries)
        return call.report("", "mixes may have " + std::to_string(max_mix_entries) + " weights in all");
    store_mix(world, entries);
}

// What was set in play stands, unless the scenario has something new to say. Regions keep theirs, as entities do.
void take_mix(World& world, ContentArriving& content) {
    const auto mixes_in = [](const Setup& setup) {
        const auto is_mix = [](const Command& command) { return command.name == full_name(NameKind::command, "mix"); };
        std::vector<Command> mixes;
        std::ranges::copy_if(setup.commands, std::back_inserter(mixes), is_mix);
        return mixes;
    };
    if (mixes_in(content.old_setup) == mixes_in(content.new_setup)) return;
    std::vector<MixEntry> entries = entries_that(content.fresh, [](const MixEntry& entry) { return !entry.region; });
    for (const MixEntry& entry : entries_that(world, [](const MixEntry& own) { return bool{own.region}; })) {
        if (entries.size() < max_mix_entries) entries.push_back(entry);
    }
    store_mix(world, entries);
    content.report.add(UpgradeReport::Kind::change, "the mix has changed");
}

}  // namespace

int64_t Mix::total() const {
    int64_t sum = 0;
    for (const MixShare& share : shares) sum += share.weight;
    return sum;
}

int64_t Mix::weight_of(Index<Prefab> prefab) const {
    const auto found = std::ranges::find(shares, prefab, &MixShare::prefab);
    return found != shares.end() ? found->weight : 0;
}

Index<Prefab> Mix::pick(uint32_t number) const {
    // The weights come to less than 2^41, so 22 bits of the number leave room in the product.
    int64_t left = total() * (number >> 10) >> 22;
    for (const MixShare& share : shares) {
        left -= share.weight;
        if (left < 0) return share.prefab;
    }
    return {};
}

Districts::Districts(const World& world) {
    const Columns<const MixEntry> entries = world.table<MixEntry>();
    for (uint32_t row = 0; row < entries.size(); ++row) {
        const MixEntry entry = entries.get(row);
        const MixShare share{{prefabs_of(world).holding(entry.prefab.view())}, entry.weight.raw};
        if (share.prefab.value == no_row || share.weight == 0) continue;
        if (!entry.region) everywhere_[static_cast<size_t>(entry.group)].shares.push_back(share);
        if (!world.has<Region>(entry.region)) continue;
        if (local_.empty() || local_.back().id != entry.region || local_.back().group != entry.group)
            local_.push_back(
                {entry.region, entry.group, world.get<Region>(entry.region), world.get<Body>(entry.region)});
        local_.back().mix.shares.push_back(share);
    }
    for (size_t group = 0; group < everywhere_.size(); ++group) {
        const uint32_t usual = prefabs_of(world).holding(usual_prefabs[group]);
        if (everywhere_[group].shares.empty() && usual != no_row) everywhere_[group].shares.push_back({{usual}, 1});
    }
}

const Mix* Districts::local_mix(MixGroup group, Point at) const {
    for (size_t i = local_.size(); i-- > 0;) {
        const auto& local = local_[i];
        if (local.group == group && covers(local.region, local.centre, at)) return &local.mix;
    }
    return nullptr;
}

Densities::Densities(const World& world) {
    const Columns<const Region> regions = world.table<Region>();
    for (uint32_t row = 0; row < regions.size(); ++row) {
        if (regions[&Region::density][row] == 1_x) continue;
        regions_.emplace_back(regions.get(row), world.table<Body>().get(regions.slot_of(row)));
        most_ = max(most_, regions_.back().first.density);
    }
}

Ratio Densities::at(Point place) const {
    Ratio density = 1_x;
    for (const auto& [region, centre] : regions_) {
        if (covers(region, centre, place)) density = min(density * region.density, most_);
    }
    return density;
}

std::vector<size_t> Densities::spread(std::span<const Point> places, size_t count, Random& random) const {
    std::vector<size_t> chosen;
    if (are_even()) {
        for (uint64_t i = 0; i < count; ++i) {
            const uint64_t first = i * places.size() / count;
            chosen.push_back(first + random.below((i + 1) * places.size() / count - first));
        }
        return chosen;
    }
    std::vector<std::pair<uint64_t, size_t>> lots;
    for (size_t i = 0; i < places.size(); ++i)
        lots.emplace_back(((uint64_t{random.next()} + 1) << 24) / static_cast<uint64_t>(at(places[i]).raw + 1), i);
    std::ranges::sort(lots);
    for (size_t i = 0; i < count; ++i) chosen.push_back(lots[i].second);
    return chosen;
}

void register_mix(Registry& registry) {
    registry.table<MixEntry>(max_mix_entries);
    registry.command("mix", CommandUse::any, set_mix);
    registry.on<ContentArriving>(take_mix);
}

}  // namespace borough
