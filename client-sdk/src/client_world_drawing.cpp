// What a ClientWorld gives to draw.

#include "client-sdk/src/client_world.hpp"
#include "client-sdk/src/units.hpp"

namespace borough::sdk {

void ClientWorld::draw_latest(RenderState& render) const {
    render.clear();
    for (const SeenEntity& seen : view_.entities()) {
        if (!seen.id) continue;
        Entity& entity = render.entities.emplace_back();
        const Stride stride = describe_latest(entity, seen, view_, *world_);
        const Bytes& fields = seen.id == avatar_->entity ? avatar_->fields : seen.fields;
        extras_.set_fields(entity, fields, render.fields);
        place(entity, stride, seen, latest_groundings_);
        extras_.animate(entity, UINT32_MAX);
    }
}

void ClientWorld::draw(RenderState& render) const {
    render.clear();
    render.entities.reserve(view_.entities().size());
    const Steered predicted = prediction_.predicted();
    const EntityId predicted_id = predicted == Steered::vehicle ? avatar_->vehicle : avatar_->entity;
    // A snapshot can say that the player is on foot before the Avatar does.
    const EntityId vehicle = prediction_.steered() == Steered::character ? EntityId{} : avatar_->vehicle;
    for (const SeenEntity& seen : view_.entities()) {
        view_.prefetch_after(seen);
        if (!seen.id) continue;
        const bool is_predicted = predicted != Steered::nothing && seen.id == predicted_id;
        Entity& entity = render.entities.emplace_back();
        const Stride stride = is_predicted ? describe_latest(entity, seen, view_, *world_)
                                           : describe_at(entity, drawn_tick_, seen, view_, *world_);
        const bool is_self = seen.id == avatar_->entity;
        extras_.set_fields(entity, is_self ? avatar_->fields : seen.fields, render.fields);
        is_predicted ? place_predicted(entity) : place(entity, stride, seen, drawn_groundings_);
        if (world_->map) contacts_.shift(entity, prediction_.solids(), sender_.progress(), *world_->map);
        extras_.animate(entity, is_predicted ? UINT32_MAX : drawn_tick_);
        if (is_predicted && predicted == Steered::vehicle) animate_own_car(entity);
        if (is_self) render.self = &entity;
        if (seen.id == vehicle) render.vehicle = &entity;
    }
    if (world_->map) contacts_.shift_passengers(render.entities, render.self, prediction_.solids(), *world_->map);
    if (render.self == nullptr && avatar_->entity && prediction_.has_motion()) add_self(render);
    if (predicted == Steered::vehicle && render.vehicle != nullptr)
        ContactDrawing::keep_apart(*render.vehicle, render.entities, prediction_.solids(), *world_->map);
    extras_.add_occupants(render, view_, *avatar_, drawn_tick_);
    if (render.self == &render.hidden_self) {
        const auto seated = std::ranges::find(render.occupants, render.self->id, &Entity::id);
        if (seated != render.occupants.end())
            std::tie(render.hidden_self.vehicle, render.hidden_self.seat) = std::pair(seated->vehicle, seated->seat);
    }
    extras_.add_revealed(render);
    if (prediction_.has_motion()) describe_kit(render);
}

// Its wheels and brake lights follow the player's hands, with no round trip.
void ClientWorld::animate_own_car(Entity& car) const {
    if (!world_->welcome.grants(animation_capability)) return;
    const Controls controls = prediction_.controls();
    const bool is_skidding = prediction_.exertion().skid.active;
    const Speed speed = length(prediction_.newest().velocity);
    car.steering = to_radians(steering_angle(controls.steering, speed, is_skidding, *avatar_->chassis));
    car.cues = (car.cues & (cue::left_indicator | cue::right_indicator)) | cues_of(controls, is_skidding);
}

void ClientWorld::describe_kit(RenderState& render) const {
    const Kit& kit = prediction_.kit();
    const Effort& effort = prediction_.exertion().effort;
    if (kit.endurance) render.stamina = {to_float(effort.stamina), to_float(kit.endurance->most), effort.is_winded};
    for (const Ability& ability : kit.abilities) {
        render.abilities.push_back({render.names.emplace_back(ability.name.view()),
                                    button::first_of_game << ability.button, to_float(ability.cost),
                                    to_float(ability.cooldown), to_float(effort.waits[ability.button])});
    }
    for (const auto [row, rounds] : kit.weapons) {
        if (row >= world_->weapons.size()) continue;
        render.arsenal.push_back(
            {world_->weapons[row], row, rounds == UINT16_MAX ? std::nullopt : std::optional<uint32_t>(rounds)});
    }
}

void ClientWorld::place(Entity& entity, const Stride& stride, const SeenEntity& seen,
                        std::vector<Grounding>& groundings) const {
    place_along(entity, stride);
    if (!world_->has_height()) return;
    groundings.resize(view_.entities().size());
    groundings[static_cast<size_t>(&seen - view_.entities().data())].settle(entity, stride, *world_->map);
}

void ClientWorld::place_predicted(Entity& entity) const {
    const Stride stride{prediction_.previous(), prediction_.newest(), sender_.progress()};
    place_along(entity, stride);
    if (world_->has_height()) own_grounding_.settle(entity, stride, *world_->map);
    lift(entity, error_.up);
    entity.x += error_.x;
    entity.y += error_.y;
    entity.aim = entity.facing = to_radians(to_angle(entity.facing + error_.facing));
}

void ClientWorld::add_self(RenderState& render) const {
    Entity& self = render.hidden_self;
    self = render.vehicle != nullptr ? *render.vehicle : Entity{};
    if (render.vehicle == nullptr) place_predicted(self);
    self.tick = view_.tick();
    name_entity(self, avatar_->entity, avatar_->prefab, avatar_->activity, *world_);
    self.fields = render.fields.add(avatar_->fields, world_->welcome, &self);
    extras_.animate(self, UINT32_MAX);
    render.self = &self;
}

}  // namespace borough::sdk
