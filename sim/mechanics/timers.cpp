#include "sim/mechanics/timers.hpp"

#include "sim/mechanics/body.hpp"
#include "sim/state/value_text.hpp"

namespace borough {
namespace {

struct RunningTimer {
    Text<64> key;  // its entity and its name, as a table has one key
    EntityId entity;
    Tick due = 0;
    Tick period = 0;  // 0 if it does not repeat

    std::string_view name() const { return key.view().substr(key.view().find(' ') + 1); }

    static constexpr std::string_view label = "timers";
    static constexpr RowKey row_key{"key"};
    static constexpr auto fields() {
        using T = RunningTimer;
        return field_list(field("key", &T::key), field("entity", &T::entity), field("due", &T::due),
                          field("period", &T::period));
    }
};

struct StartTimer {
    Text<32> name;
    EntityId entity;
    Seconds after;
    Seconds every;

    static constexpr std::string_view label = "timer";
    static constexpr auto fields() {
        using T = StartTimer;
        return field_list(field("name", &T::name).required(), field("entity", &T::entity),
                          field("after", &T::after).not_negative(), field("every", &T::every).not_negative());
    }
};

struct CancelTimer {
    Text<32> name;
    EntityId entity;

    static constexpr std::string_view label = "cancel_timer";
    static constexpr auto fields() {
        return field_list(field("name", &CancelTimer::name).required(), field("entity", &CancelTimer::entity));
    }
};

std::string timer_key(std::string_view name, EntityId entity) { return entity_text(entity).append(" ").append(name); }

// The last row takes its place.
void remove_timer(Columns<RunningTimer> timers, uint32_t row) {
    timers.set(row, timers.get(timers.size() - 1));
    timers.untyped().resize(timers.size() - 1);
}

// One with the name and the entity of another starts that afresh.
void start_timer(CommandCall& call) {
    World& world = call.world;
    StartTimer command;
    if (!call.bind(schema_of<StartTimer>(), &command)) return;
    const bool has_delay = call.command.find("after") != nullptr;
    if (!has_delay && command.every == 0_s) return call.report("", R"(a timer needs "after" or "every")");
    if (!call.should_apply()) return;
    const Columns<RunningTimer> timers = world.table<RunningTimer>();
    const std::string key = timer_key(command.name.view(), command.entity);
    const uint32_t row = std::min(timers.find_row(key), timers.size());
    if (row == max_timers)
        return call.report("", std::to_string(max_timers) + " timers are running, which is the limit");
    if (row == timers.size()) timers.append({});
    timers.set(row, {Text<64>::of(key), command.entity, world.after(has_delay ? command.after : command.every),
                     command.every > 0_s ? world.ticks(command.every) : 0});
}

Status cancel_timer(World& world, const CancelTimer& command) {
    const Columns<RunningTimer> timers = world.table<RunningTimer>();
    const uint32_t row = timers.find_row(timer_key(command.name.view(), command.entity));
    if (row == no_row) return Error{"no such timer is running"};
    remove_timer(timers, row);
    return {};
}

void run_timers(World& world) {
    const Columns<RunningTimer> timers = world.table<RunningTimer>();
    for (uint32_t row = 0; row < timers.size();) {
        const EntityId entity = timers[&RunningTimer::entity][row];
        bool has_ended = entity && !world.alive(entity);
        if (!has_ended && timers[&RunningTimer::due][row] <= world.tick()) {
            const RunningTimer timer = timers.get(row);
            const Point at = world.has<Body>(entity) ? world.get<Body>(entity).position : Point{};
            world.emit(Act::of(TimerDue{Text<32>::of(timer.name())}, entity, at));
            timers[&RunningTimer::due][row] = world.tick() + timer.period;
            has_ended = timer.period == 0;
        }
        if (has_ended) {
            remove_timer(timers, row);
        } else {
            ++row;
        }
    }
}

}  // namespace

std::optional<Tick> ticks_left(const World& world, std::string_view name, EntityId entity) {
    const Columns<const RunningTimer> timers = world.table<RunningTimer>();
    const uint32_t row = timers.find_row(timer_key(name, entity));
    if (row == no_row || (entity && !world.alive(entity))) return std::nullopt;
    return std::max(timers[&RunningTimer::due][row], world.tick()) - world.tick();
}

void register_timers(Registry& registry) {
    registry.table<RunningTimer>(max_timers);
    registry.act<TimerDue>();
    registry.command("timer", CommandUse::any, start_timer);
    registry.command<CancelTimer>(cancel_timer);
    registry.system(Stage::sense, "timers", run_timers);
}

}  // namespace borough
