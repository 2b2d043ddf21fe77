#include "sim/city/traffic/parked_cars.hpp"

#include "sim/city/mix.hpp"
#include "sim/city/population.hpp"
#include "sim/city/traffic/car_tasks.hpp"
#include "sim/city/traffic/errands.hpp"
#include "sim/city/traffic/fleet.hpp"
#include "sim/city/traffic/following.hpp"
#include "sim/city/traffic/parking.hpp"
#include "sim/mechanics/seats.hpp"
#include "sim/world/blueprint.hpp"

namespace borough {
namespace {

constexpr Seconds parking_census = 0.5_s;
constexpr Seconds longest_approach = 40_s;
constexpr Seconds longest_walk_to_car = 60_s;
constexpr Metres view_of_places = 90_m;
// With more than this behind it, a driver does not stop to park.
constexpr int most_kept_waiting = 2;

Mix those_that_fit(const World& world, Mix mix) {
    std::erase_if(mix.shares, [&](const MixShare& share) {
        const Body body = Blueprint(world, share.prefab).get<Body>();
        return !fits_parking_place(body.half_length, body.radius);
    });
    return mix;
}

void settle(World& world, EntityId car) {
    const Columns<Vehicle> vehicles = world.table<Vehicle>();
    const uint32_t row = vehicles.row_of(car.slot);
    set_controls(vehicles, row, {.brake = 1_x}, false);
    vehicles[&Vehicle::unattended][row] = controls_hold;
    vehicles[&Vehicle::activity][row] =
        vehicles.get(row).is_wreck() ? VehicleActivity::wrecked : VehicleActivity::parked;
    vehicles[&Vehicle::settled][row] = true;
}

Status add_parked_car(World& world, const Districts& districts, Index<ParkingPlace> index, Random& random) {
    const ParkingPlace& place = world.map().parking_places[index];
    Mix mix = those_that_fit(world, districts.mix_at(MixGroup::cars, place.at));
    if (mix.shares.empty()) mix = those_that_fit(world, districts.mix(MixGroup::cars));
    if (mix.shares.empty()) return can_mix_park(world);
    Blueprint blueprint(world, mix.pick(random.next()));
    Body body = blueprint.get<Body>();
    body.position = place.at;
    body.level = place.level;
    body.facing = place.facing;
    blueprint.put(body);
    blueprint.put(Driver{.parked = true});
    const Result<EntityId> car = blueprint.spawn(world, true);
    if (!car) return car.error();
    world.put(*car, Parking{index, ParkingStage::parked});
    lay_up(world, *car);
    settle(world, *car);
    return {};
}

Status add_first_parked_cars(World& world) {
    const uint32_t wanted = world.single<Population>().parked_cars;
    // The check of the population has reported one that is too large for the map.
    if (wanted == 0 || wanted > world.map().parking_places.size()) return {};
    world.cache<Neighbours>().rebuild(world);
    std::vector<Index<ParkingPlace>> vacant;
    std::vector<Point> points;
    for (Index<ParkingPlace> index{0}; world.map().parking_places.has(index); ++index.value) {
        if (!is_vacant(world, world.map().parking_places[index])) continue;
        vacant.push_back(index);
        points.push_back(world.map().parking_places[index].at);
    }
    if (vacant.size() < wanted) {
        return Error{"population.parked_cars is " + std::to_string(wanted) + ", but only " +
                     std::to_string(vacant.size()) + " of the map's parking places are free"};
    }
    Random random = world.random({}, "car.first_parked");
    const Districts districts(world);
    for (const size_t chosen : Densities(world).spread(points, wanted, random)) {
        if (Status added = add_parked_car(world, districts, vacant[chosen], random); !added) return added;
    }
    return {};
}

// One census. As many cars are driven off as park, so both numbers stay near to what the population asks for.
class ParkingCensus {
public:
    explicit ParkingCensus(World& world)
        : world_(world),
          map_(world.map()),
          wanted_(world.single<Population>()),
          random_(world.random({}, "car.parking")),
          turnover_(wanted_.cars == 0 ? 0 : 1 + std::min(wanted_.cars / 96, wanted_.parked_cars / 8)) {}

    void take() {
        const Columns<Parking> parkings = world_.table<Parking>();
        // Backward, as removing a row moves the last one.
        for (uint32_t row = parkings.size(); row-- > 0;) review(parkings.slot_of(row), parkings.get(row));
        const int64_t lacking = int64_t{wanted_.parked_cars} - parked_;
        if (wanted_.parked_cars > 0 && lacking + turnover_ / 2 > arriving_)
            offer_places(lacking + turnover_ / 2 - arriving_);
        const int64_t calls = turnover_ - called_ - std::max<int64_t>(lacking, 0);
        for (int64_t i = 0; i < std::min(calls, 1 + turnover_ / 8); ++i) call_driver();
        const int64_t most_at_once = 4 + std::abs(lacking) / 32;
        for (int64_t i = 0; i < std::min(-lacking - turnover_, most_at_once); ++i) remove_unseen();
        if (lacking > turnover_) add_unseen(std::min(lacking - turnover_, most_at_once));
    }

private:
    void review(Slot slot, const Parking& parking) {
        const Columns<const Vehicle> vehicles = world_.table<Vehicle>();
        const bool has_driver = world_.table<Driver>().has(slot);
        const bool is_settled = vehicles[&Vehicle::settled][vehicles.row_of(slot)];
        if (has_driver || !is_settled) return review_unsettled(world_.id_of(slot), parking);
        ++parked_;
        called_ += parking.until > world_.tick() ? 1 : 0;
    }

    void review_unsettled(EntityId id, const Parking& parking) {
        const bool is_known = map_.parking_places.has(parking.place);
        if (is_known && parking.stage == ParkingStage::parked)
            return review_parked(id, map_.parking_places[parking.place]);
        recommission(world_, id);
        Driver driver = world_.get<Driver>(id);
        const bool approaches = parking.stage == ParkingStage::approaching;
        const bool goes_on =
            approaches ? driver.halt_lane && world_.tick() < parking.until : driver.manoeuvre == Manoeuvre::parking;
        if (is_known && goes_on) {
            arriving_ += driver.in_crowd && parking.stage != ParkingStage::leaving ? 1 : 0;
            return;
        }
        give_up_place(world_, id, driver);
        world_.put(id, driver);
    }

    void review_parked(EntityId id, const ParkingPlace& place) {
        const Body body = world_.get<Body>(id);
        if (!within(body.position, place.at, 2_m) || body.level != place.level) {
            if (!world_.has<Driver>(id)) take_out_of_traffic(world_, id, "it was pushed out of its place");
            return world_.table<Parking>().untyped().detach(id.slot);
        }
        const bool has_ended_trip = world_.has<Driver>(id) && world_.get<Driver>(id).in_crowd &&
                                    world_.get<Driver>(id).parked && !world_.has<Assignment>(id) &&
                                    !carries_somebody(world_, id);
        if (has_ended_trip) send_driver_away(id, place);
        const bool is_left = !world_.has<Driver>(id) || world_.get<Vehicle>(id).activity != VehicleActivity::driving;
        if (is_left && body.velocity == Velocity{} && stands_true(body, place)) settle(world_, id);
        parked_ += world_.has<Driver>(id) ? 0 : 1;
    }

    void send_driver_away(EntityId car, const ParkingPlace& place) {
        const Point lane = world_.cache<RoadGuide>().place_at(map_, {place.lane, place.along}).at;
        const EntityId person = embody_motorist(world_, car);
        // With no room to get out, it tries again.
        if (person && !get_out(world_, person, place.at + (place.at - lane))) return;
        const Columns<Vehicle> vehicles = world_.table<Vehicle>();
        vehicles[&Vehicle::wheel][vehicles.row_of(car.slot)] = AtTheWheel::nobody;
        vehicles[&Vehicle::unattended][vehicles.row_of(car.slot)] = controls_hold;
        lay_up(world_, car);
    }

    bool may_park(uint32_t row) const {
        const Columns<const Driver> drivers = world_.table<Driver>();
        const Driver driver = drivers.get(row);
        const EntityId id = world_.id_of(drivers.slot_of(row));
        const Body body = world_.get<Body>(id);
        if (!map_.lanes.has(driver.lane) || driver.manoeuvre != Manoeuvre::none || driver.pass_left > 0_m ||
            driver.halt_lane)
            return false;
        if (world_.has<Assignment>(id) || world_.has<Parking>(id) || !fits_parking_place(body.half_length, body.radius))
            return false;
        int following = 0;
        world_.cache<Occupancy>().for_each(driver.lane, [&](const Occupant& other, const SeenCar&) {
            following += other.along < driver.along && other.along > driver.along - 50_m ? 1 : 0;
        });
        return following <= most_kept_waiting && !carries_somebody(world_, id);
    }

    // Nobody slows down to look: a driver takes a place that is free ahead, or else drives on.
    bool offer_place(uint32_t row, std::vector<bool>& taken) {
        const EntityId id = world_.id_of(world_.table<Driver>().slot_of(row));
        Driver driver = world_.get<Driver>(id);
        const Metres first = driver.along + braking_distance(world_.get<Vehicle>(id).speed, 2_mps2) + 11_m;
        const Densities densities(world_);
        for (const ParkingPlace& place :
             std::ranges::equal_range(map_.parking_places, driver.lane, {}, &ParkingPlace::lane)) {
            const auto index = Index<ParkingPlace>::at(static_cast<size_t>(&place - map_.parking_places.data()));
            if (taken[index.value] || place.along < first || place.along > driver.along + view_of_places) continue;
            if (!is_vacant(world_, place) || !random_.chance(densities.at(place.at))) continue;
            taken[index.value] = true;
            make_for_place(world_, id, driver, index, world_.after(longest_approach));
            world_.put(id, driver);
            return true;
        }
        return false;
    }

    void offer_places(int64_t most) {
        const Columns<const Driver> drivers = world_.table<Driver>();
        std::vector<bool> taken = places_taken(world_);
        for (uint32_t row = 0; row < drivers.size() && most > 0; ++row) {
            if (drivers[&Driver::seeks_place][row] > 0_s && may_park(row) && offer_place(row, taken)) --most;
        }
    }

    // Nobody, if the one that was drawn is in use or is being fetched.
    EntityId draw_idle_car() {
        const Columns<const Parking> parkings = world_.table<Parking>();
        if (parkings.size() == 0) return {};
        const uint32_t row = random_.below(parkings.size());
        const EntityId id = world_.id_of(parkings.slot_of(row));
        const bool is_idle = !world_.has<Driver>(id) && parkings[&Parking::until][row] <= world_.tick() &&
                             world_.get<Vehicle>(id).wheel == AtTheWheel::nobody && !carries_somebody(world_, id);
        return is_idle ? id : EntityId{};
    }

    bool is_unseen(EntityId car) const {
        const Body body = world_.get<Body>(car);
        return !player_could_see_car(world_, body.position, body.level);
    }

    void call_driver() {
        const EntityId car = draw_idle_car();
        if (!car) return;
        const Tick until = world_.after(longest_walk_to_car);
        if (send_somebody_to_car(world_, car, until)) {
            world_.table<Parking>()[&Parking::until][world_.row_of<Parking>(car)] = until;
        } else if (wanted_.pedestrians == 0 && is_unseen(car) && random_.chance(0.05_x)) {
            drive_off(world_, car);
        }
    }

    void remove_unseen() {
        if (const EntityId car = draw_idle_car(); car && is_unseen(car)) world_.destroy(car);
    }

    void add_unseen(int64_t count) {
        constexpr int draws_for_each = 8;
        if (map_.parking_places.empty()) return;
        std::vector<bool> taken = places_taken(world_);
        const Districts districts(world_);
        const Densities densities(world_);
        const auto draw = [&] { return Index<ParkingPlace>{random_.below(map_.parking_places.size())}; };
        for (int64_t draws = count * draws_for_each; draws > 0 && count > 0; --draws) {
            const Index<ParkingPlace> index =
                densities.choose(random_, draw, [&](auto one) { return map_.parking_places[one].at; });
            const ParkingPlace& place = map_.parking_places[index];
            if (taken[index.value] || player_could_see_car(world_, place.at, place.level) || !is_vacant(world_, place))
                continue;
            taken[index.value] = true;
            // A full world takes no more, and the next census tries again.
            if (!add_parked_car(world_, districts, index, random_)) return;
            --count;
        }
    }

    World& world_;
    const Map& map_;
    Population wanted_;
    Random random_;
    int64_t turnover_;  // how many are being fetched at any time
    int64_t parked_ = 0;
    int64_t arriving_ = 0;
    int64_t called_ = 0;
};

void keep_parked_cars(World& world) {
    const bool has_any = world.table<Parking>().size() > 0 || world.single<Population>().parked_cars > 0;
    if (has_any && world.tick() % world.ticks(parking_census) == 0) ParkingCensus(world).take();
}

}  // namespace

std::vector<bool> places_taken(const World& world) {
    const Columns<const Parking> parkings = world.table<Parking>();
    std::vector<bool> taken(world.map().parking_places.size());
    for (const Index<ParkingPlace> place : std::span(parkings[&Parking::place], parkings.size())) {
        if (place.value < taken.size()) taken[place.value] = true;
    }
    return taken;
}

Status can_mix_park(const World& world) {
    if (!those_that_fit(world, Districts(world).mix(MixGroup::cars)).shares.empty()) return {};
    return Error{"no car of the mix fits a parking place, which is 5.6 m by 2.1 m"};
}

uint32_t count_parked_cars(const World& world) {
    const Table& drivers = world.table<Driver>().untyped();
    const auto is_laid_up = [&](Slot slot) { return drivers.row_of(slot) == no_row; };
    return static_cast<uint32_t>(std::ranges::count_if(world.table<Parking>().untyped().owners(), is_laid_up));
}

void register_parked_cars(Registry& registry) {
    registry.component<Parking, Vehicle, Body>();
    registry.on_set_up(add_first_parked_cars, "population.parked_cars");
    registry.system(Stage::upkeep, "parking", keep_parked_cars);
}

}  // namespace borough
