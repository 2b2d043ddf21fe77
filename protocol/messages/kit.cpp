#include "protocol/messages/kit.hpp"

#include "protocol/messages/bounded.hpp"

namespace borough {
namespace {

// Which parts of an Exertion follow. The bit of each button with a wait comes after these.
constexpr uint64_t has_skid = 1;
constexpr uint64_t has_stamina = 2;
constexpr uint64_t is_out_of_breath = 4;
constexpr uint64_t has_boost = 8;
constexpr uint64_t has_first_wait = 16;

void pack_ability(Packer& out, const Ability& ability) {
    out.text(ability.name.view());
    out.fixed(ability.button, 1);
    pack_raw(out, ability.speed, ability.lift, ability.duration, ability.cost, ability.cooldown);
    out.fixed((ability.toward == Toward::aim ? 1 : 0) | (ability.in_air ? 2 : 0), 1);
}

Ability unpack_ability(Unpacker& in) {
    Ability ability{.name = Text<32>::of(in.text()),
                    .button = static_cast<uint8_t>(in.fixed(1) % max_abilities),
                    .speed = unpack_within(in, -40_mps, 40_mps),
                    .lift = unpack_within(in, 0_mps, 20_mps),
                    .duration = unpack_within(in, 0_s, 60_s),
                    .cost = unpack_within(in, 0_x, 16000_x),
                    .cooldown = unpack_within(in, 0_s, 3600_s)};
    const uint64_t flags = in.fixed(1);
    ability.toward = (flags & 1) != 0 ? Toward::aim : Toward::movement;
    ability.in_air = (flags & 2) != 0;
    return ability;
}

}  // namespace

void pack_kit(Bytes& bytes, const Kit& kit) {
    bytes.clear();
    Packer out(bytes);
    pack_raw(out, kit.mass, kit.vehicle_mass);
    out.fixed(kit.endurance ? 1 : 0, 1);
    if (const std::optional<Endurance>& own = kit.endurance)
        pack_raw(out, own->most, own->sprint_cost, own->recovery, own->second_wind);
    out.list(kit.abilities, [&](const Ability& ability) { pack_ability(out, ability); });
    out.list(kit.weapons, [&](KitWeapon weapon) {
        out.fixed(weapon.row, 1);
        out.fixed(weapon.rounds, 2);
    });
}

Kit unpack_kit(ByteView bytes) {
    Unpacker in(bytes);
    Kit kit{unpack_within(in, 0.01_x, 16000_x), unpack_within(in, 0.01_x, 16000_x)};
    if (in.fixed(1) != 0) {
        kit.endurance = {unpack_within(in, 0_x, 16000_x), unpack_within(in, 0_hz, 1000_hz),
                         unpack_within(in, 0_hz, 1000_hz), unpack_within(in, 0_x, 16000_x)};
    }
    in.list(kit.abilities, [&] { return unpack_ability(in); });
    in.list(kit.weapons, [&] {
        return KitWeapon{static_cast<uint8_t>(in.fixed(1)), static_cast<uint16_t>(in.fixed(2))};
    });
    return in.failed() || kit.abilities.size() > max_abilities ? Kit{} : kit;
}

void pack_exertion(Bytes& bytes, const Exertion& exertion) {
    bytes.clear();
    if (exertion == Exertion{}) return;
    const auto& [skid, effort] = exertion;
    uint64_t parts = (skid.active ? has_skid : 0) | (effort.stamina != 0_x ? has_stamina : 0) |
                     (effort.is_winded ? is_out_of_breath : 0) | (effort.boost_left != 0_s ? has_boost : 0);
    for (uint32_t button = 0; button < max_abilities; ++button)
        parts |= effort.waits[button] != 0_s ? has_first_wait << button : 0;
    Packer out(bytes);
    out.number(parts);
    if ((parts & has_skid) != 0) pack_raw(out, skid.spin);
    if ((parts & has_stamina) != 0) pack_raw(out, effort.stamina);
    if ((parts & has_boost) != 0) pack_raw(out, effort.boost.x, effort.boost.y, effort.boost_left);
    for (const Seconds wait : effort.waits) {
        if (wait != 0_s) pack_raw(out, wait);
    }
}

Exertion unpack_exertion(ByteView bytes) {
    Exertion exertion;
    auto& [skid, effort] = exertion;
    Unpacker in(bytes);
    const uint64_t parts = in.number();
    if ((parts & has_skid) != 0) skid = {true, unpack_within(in, -fastest_spin, fastest_spin)};
    if ((parts & has_stamina) != 0) effort.stamina = unpack_within(in, 0_x, 16000_x);
    effort.is_winded = (parts & is_out_of_breath) != 0;
    if ((parts & has_boost) != 0) {
        effort.boost = unpack_vector(in, 40_mps);
        effort.boost_left = unpack_within(in, 0_s, 16000_s);
    }
    for (uint32_t button = 0; button < max_abilities; ++button) {
        if ((parts & has_first_wait << button) != 0) effort.waits[button] = unpack_within(in, 0_s, 16000_s);
    }
    return exertion;
}

}  // namespace borough
