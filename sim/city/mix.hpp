#pragma once

// What the population is made of, and where it likes to be.

#include "sim/mechanics/regions.hpp"

namespace borough {

enum class MixGroup : uint8_t { cars, pedestrians, dogs };
constexpr auto choices(MixGroup) { return names("cars", "pedestrians", "dogs"); }

struct MixShare {
    Index<Prefab> prefab;
    int64_t weight;
};

// Prefabs with their weights. It is empty only in a world that lacks the group's feature.
struct Mix {
    std::vector<MixShare> shares;

    int64_t total() const;
    int64_t weight_of(Index<Prefab> prefab) const;
    // Any number will do, and the same one gives the same prefab.
    Index<Prefab> pick(uint32_t number) const;
};

// The mixes and densities as they are now. Making it costs in proportion to the regions.
class Districts {
public:
    explicit Districts(const World& world);

    const Mix& mix(MixGroup group) const { return everywhere_[static_cast<size_t>(group)]; }
    // Null if no region there has one of its own. Of several that have, the one that was given it last counts.
    const Mix* local_mix(MixGroup group, Point at) const;
    const Mix& mix_at(MixGroup group, Point at) const {
        const Mix* local = local_mix(group, at);
        return local != nullptr ? *local : mix(group);
    }
    bool has_local_mixes() const { return !local_.empty(); }

private:
    struct Local {
        EntityId id;
        MixGroup group;
        Region region;
        Body centre;
        Mix mix;
    };

    std::array<Mix, 3> everywhere_;
    std::vector<Local> local_;
};

// The regions whose density is not 1. Where they overlap, their densities multiply.
class Densities {
public:
    explicit Densities(const World& world);

    bool are_even() const { return regions_.empty(); }
    Ratio at(Point place) const;

    // Calls draw() until the place of what it gives is accepted, by a chance that goes with the density there.
    template <class Draw, class Locate>
    auto choose(Random& random, Draw draw, Locate locate) const {
        constexpr int most_draws = 64;
        auto drawn = draw();
        for (int i = 1; !are_even() && i < most_draws && !random.chance(at(locate(drawn)) / most_); ++i) drawn = draw();
        return drawn;
    }

    // Which `count` of the places to take. With even densities they are evenly spaced in the list.
    std::vector<size_t> spread(std::span<const Point> places, size_t count, Random& random) const;

private:
    std::vector<std::pair<Region, Body>> regions_;
    Ratio most_ = 1_x;
};

// The table and the command.
void register_mix(Registry& registry);

}  // namespace borough
