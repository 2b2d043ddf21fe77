#include "sim/city/traffic/signal_control.hpp"

#include "sim/city/traffic/signal_detectors.hpp"
#include "sim/mechanics/lights.hpp"

namespace borough {
namespace {

// In seconds.
constexpr int32_t passage_time = 3;  // a longer gap in the traffic lets a green end
constexpr int32_t green_ahead = 3;   // of a car, so that it need not brake
constexpr int32_t min_red = 2;

constexpr int64_t no_turn = INT64_MAX / 2;

// Why a signal should be green, from the best reason to none.
enum class GreenReason : uint8_t { extension, call, plan, rest, none };

struct SignalBid {
    int64_t start = 0;       // the soonest that it can be green
    int64_t turn = no_turn;  // the soonest that the plan lets its traffic go
    GreenReason reason = GreenReason::none;
    bool is_chosen = false;
};

struct SignalScratch {
    std::vector<SignalCall> calls;  // these two are by signal
    std::vector<SignalBid> bids;
    std::vector<uint32_t> bidders;
};

// Settles the lights of the coming second.
class SignalController {
public:
    SignalController(World& world, bool actuated)
        : plans_(world.cache<SignalPlans>()),
          scratch_(world.cache<SignalScratch>()),
          heads_(world.table<SignalHead>()),
          second_(int64_t{world.tick() / world.tick_rate()} + 1),
          actuated_(actuated) {
        scratch_.calls.assign(plans_.plans.size(), {});
        scratch_.bids.assign(plans_.plans.size(), {});
        if (actuated) detect_calls(world, plans_, scratch_.calls);
    }

    // From where its plan has got to.
    void take_over(uint32_t signal) const {
        const SignalPlan& plan = plans_.plans[signal];
        const PlannedGreen green = plan.latest_green(second_ - 1);
        const int64_t until = std::min(green.until, std::max(green.from + plan.min_green, second_));
        heads_.set(signal, {true, static_cast<int32_t>(green.from), static_cast<int32_t>(until)});
    }

    void control(Slice<Signal> junction) const {
        std::vector<uint32_t>& bidders = scratch_.bidders;
        bidders.clear();
        for (uint32_t i = 0; i < junction.count; ++i) time_bid(junction[i].value);
        for (uint32_t i = 0; i < junction.count; ++i) {
            const uint32_t signal = junction[i].value;
            bid(signal).reason = reason_for(signal);
            if (bid(signal).reason != GreenReason::none && soonest_end(signal) <= force_off(signal))
                bidders.push_back(signal);
        }
        std::ranges::sort(bidders, {},
                          [this](uint32_t signal) { return std::tuple(bid(signal).reason, bid(signal).turn, signal); });
        // A green that is not chosen lapses, which makes way for its chosen rival.
        for (const uint32_t signal : bidders) {
            bid(signal).is_chosen = !delays_chosen_rival(signal);
            if (bid(signal).is_chosen && bid(signal).start == second_) give_green(signal);
        }
    }

private:
    SignalBid& bid(uint32_t signal) const { return scratch_.bids[signal]; }
    std::span<const RivalSignal> rivals_of(uint32_t signal) const { return plans_.rivals[plans_.plans[signal].rivals]; }
    int64_t green_until(uint32_t signal) const { return heads_[&SignalHead::green_until][signal]; }
    bool is_green(uint32_t signal) const { return green_until(signal) >= second_; }
    int32_t least_green(uint32_t signal) const { return is_green(signal) ? 1 : plans_.plans[signal].min_green; }
    int64_t soonest_end(uint32_t signal) const { return bid(signal).start + least_green(signal); }
    // Calls are timed from the present second.
    int64_t arrival(int32_t seconds) const { return second_ - 1 + seconds; }

    int64_t soonest_start(uint32_t signal) const {
        if (is_green(signal)) return second_;
        int64_t start = std::max(second_, green_until(signal) + plans_.plans[signal].amber + min_red);
        for (const RivalSignal& rival : rivals_of(signal))
            start = std::max(start, green_until(rival.signal) + rival.intergreen_from);
        return start;
    }

    bool plan_has_room(uint32_t signal, int64_t from) const {
        return from + least_green(signal) <= plans_.plans[signal].latest_green(from).until;
    }

    void time_bid(uint32_t signal) const {
        const SignalPlan& plan = plans_.plans[signal];
        const SignalCall call = scratch_.calls[signal];
        bid(signal).start = soonest_start(signal);
        if (!call) return;
        const int64_t wanted = std::max(bid(signal).start, arrival(call.first) - green_ahead);
        bid(signal).turn = plan_has_room(signal, wanted) ? wanted : plan.latest_green(wanted).from + plan.cycle;
    }

    // When its green must end so that no rival misses its turn. This is the maximum green, and it keeps the waves.
    int64_t force_off(uint32_t signal) const {
        int64_t latest = no_turn;
        for (const RivalSignal& rival : rivals_of(signal))
            latest = std::min(latest, bid(rival.signal).turn - rival.intergreen_to);
        return latest;
    }

    bool delays_chosen_rival(uint32_t signal) const {
        return std::ranges::any_of(rivals_of(signal), [&](const RivalSignal& rival) {
            return bid(rival.signal).is_chosen && soonest_end(signal) + rival.intergreen_to > bid(rival.signal).start;
        });
    }

    bool is_its_turn(uint32_t signal) const { return plan_has_room(signal, bid(signal).start); }

    bool has_called_rival(uint32_t signal) const {
        return std::ranges::any_of(rivals_of(signal),
                                   [this](const RivalSignal& rival) { return bool{scratch_.calls[rival.signal]}; });
    }

    GreenReason reason_from_call(uint32_t signal) const {
        const SignalCall call = scratch_.calls[signal];
        if (!call) return GreenReason::none;
        if (is_green(signal) && call.first <= passage_time) return GreenReason::extension;
        return arrival(call.first) - green_ahead <= bid(signal).start ? GreenReason::call : GreenReason::none;
    }

    GreenReason reason_when_idle(uint32_t signal) const {
        // People are slow to clear the road, so their light turns green only when they ask, and rests only in its turn.
        if (plans_.plans[signal].is_for_people() && !(is_green(signal) && is_its_turn(signal)))
            return GreenReason::none;
        if (is_its_turn(signal) && !has_called_rival(signal)) return GreenReason::plan;
        return is_green(signal) ? GreenReason::rest : GreenReason::none;
    }

    GreenReason reason_for(uint32_t signal) const {
        if (!actuated_) return is_its_turn(signal) ? GreenReason::plan : GreenReason::none;
        const GreenReason called = reason_from_call(signal);
        return called != GreenReason::none ? called : reason_when_idle(signal);
    }

    // In its own turn, a green is promised to all the cars in sight, so that their drivers can count on it.
    void give_green(uint32_t signal) const {
        const SignalCall call = scratch_.calls[signal];
        int64_t until = std::max(green_until(signal), soonest_end(signal));
        if (call) {
            const int64_t planned_end = plans_.plans[signal].latest_green(second_).until;
            until = std::max(until, std::min({arrival(call.last) + passage_time, planned_end, force_off(signal)}));
        }
        if (!is_green(signal)) heads_[&SignalHead::green_from][signal] = static_cast<int32_t>(second_);
        heads_[&SignalHead::green_until][signal] = static_cast<int32_t>(until);
    }

    const SignalPlans& plans_;
    SignalScratch& scratch_;
    Columns<SignalHead> heads_;
    int64_t second_;
    bool actuated_;
};

// Signals that were actuated stay with their controllers when that is turned off, to return to their plans safely.
void control_signals(World& world) {
    const size_t signals = world.map().signals.size();
    if (signals == 0 || signals > max_actuated_signals) return;
    const bool actuated = world.single<SignalTuning>().actuated;
    Table& heads = world.table<SignalHead>().untyped();
    const bool takes_over = heads.size() != signals;
    const bool is_due = takes_over ? actuated : world.tick() % world.tick_rate() == 0;
    if (!is_due) return;

    heads.resize(static_cast<uint32_t>(signals));
    const SignalController controller(world, actuated);
    for (const Slice<Signal> junction : world.cache<SignalPlans>().junctions) {
        for (uint32_t i = 0; takes_over && i < junction.count; ++i) controller.take_over(junction[i].value);
        controller.control(junction);
    }
}

}  // namespace

void register_signals(Registry& registry) {
    registry.table<SignalHead>(max_actuated_signals);
    registry.single<SignalTuning>();
    registry.system(Stage::sense, "signals", control_signals);
}

}  // namespace borough
