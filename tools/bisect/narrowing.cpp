#include "tools/bisect/narrowing.hpp"

#include <utility>

#include "protocol/io/log.hpp"
#include "protocol/replication/messages.hpp"
#include "tools/bisect/repeating.hpp"

namespace borough {
namespace {

// What can be found out about one party's tick.
class SideProbe {
public:
    SideProbe(const BisectSide& party, Tick tick, const Progress& progress)
        : party_(party), tick_(tick), progress_(progress) {
        if (!party.recorded) return;
        probe = party.recording.probe(tick);
        stored_ = probe.has_value();
        if (party.recording.has_checkpoint(tick)) end = party.recording.checkpoint(tick).or_throw();
    }

    // Tries the cheapest way first, and each only once. Only the run's own start is exact if it depends on something
    // unsaved. `before` is the state that both parties had at the tick before, which is filled in when it is found.
    void examine(std::span<const SystemHash> other_side, std::optional<Checkpoint>& before) {
        if (stored_ && suffices(other_side)) return;
        const auto works = [&](Way way) { return attempt(std::move(way), other_side, before); };
        if (before && !tried_before_ && works({*before})) return;
        if (suffices(other_side)) return;
        if (way_) {
            works(*way_);
            return;
        }
        if (!std::exchange(tried_starts_, true)) {
            Checkpoint nearest = party_.recording.checkpoint(tick_ - 1).or_throw();
            const bool is_own_start = nearest.tick == party_.recording.first_tick() && nearest.tick != 0;
            const bool is_tried = tried_before_ && nearest.tick == tick_ - 1;
            if ((!is_tried && works({std::move(nearest)})) || (!is_own_start && works({}))) return;
        }
        if (!before || repetitions_) return;
        repetitions_ = repeat_until(party_.simulator, repeated(*before), party_.hash);
        if (repetitions_->until_wanted) works({*before, *repetitions_->until_wanted});
    }

    // The tick as it first came out, and as it later did, if repeating it gave two results.
    std::optional<std::pair<Probe, Probe>> unlike_makings(const Checkpoint& before) {
        if (!repetitions_ || !repetitions_->until_unlike_first) return std::nullopt;
        const RepeatedTick again = repeated(before);
        const auto making = [&](uint32_t rehearsals, std::span<const SystemHash> other) {
            rehearse(party_.simulator, again, rehearsals);
            return party_.simulator.probe(again.tick, other);
        };
        is_at_end_ = false;
        Probe later = making(*repetitions_->until_unlike_first, making(0, {}).hashes);
        if (later.parted_after.empty()) return std::nullopt;
        Probe first = making(0, later.hashes);
        return std::pair(std::move(first), std::move(later));
    }

    std::span<const SystemHash> hashes() const { return probe ? probe->hashes : std::span<const SystemHash>{}; }
    uint32_t rehearsals() const { return way_ ? way_->rehearsals : 0; }

    std::optional<Checkpoint> state_at_later(Tick later) {
        Recording& recording = party_.recording;
        if (later > recording.last_tick()) return std::nullopt;
        if (party_.recorded && recording.has_checkpoint(later)) return recording.checkpoint(later).or_throw();
        std::optional<Checkpoint> unused;
        if (!way_ || (!is_at_end_ && !attempt(*way_, {}, unused))) return std::nullopt;
        run(tick_, later);
        Checkpoint state = party_.simulator.state();
        if (party_.recorded && state.hash != recording.hash_at(later).or_throw()) return std::nullopt;
        return state;
    }

    std::optional<Tick> next_checkpoint() const {
        const std::vector<Tick> ticks = party_.recording.checkpoint_ticks();
        const auto next = std::upper_bound(ticks.begin(), ticks.end(), tick_);
        return next != ticks.end() ? std::optional(*next) : std::nullopt;
    }

    std::string what_is_unknown() const {
        const std::string why = party_.recorded ? party_.recording.note(replication::unknown_note) : "";
        const char* missing = end ? "its state at the end of the tick is known, but not the system"
                                  : "its hash is known, but not its state or the system";
        const char* by_default = party_.recorded ? "this build makes another hash from the same inputs"
                                                 : "the same inputs gave it another hash the second time";
        return joined("tick ", tick_, " of ", party_.name, " cannot be reproduced (",
                      why.empty() ? by_default : printable(why), "), so ", missing);
    }

    std::optional<Probe> probe;
    std::optional<Checkpoint> end;
    Tick repeated_from = UINT32_MAX;

private:
    struct Way {
        std::optional<Checkpoint> from;  // nothing starts as the recorded run did
        uint32_t rehearsals = 0;         // of the tick itself, from just before it
    };

    // Whether it has the state after the first system that differs, as far as the other side is known.
    bool suffices(std::span<const SystemHash> other_side) const {
        return probe && (other_side.empty() || !probe->parted_after.empty());
    }

    RepeatedTick repeated(const Checkpoint& before) const {
        return {party_.recording.header(), before, party_.recording.ticks_from(tick_).or_throw().front()};
    }

    void run(Tick from, Tick to) {
        while (from < to) {
            const std::span<const TickRecord> ticks = party_.recording.ticks_from(from + 1).or_throw();
            from +=
                static_cast<Tick>(party_.simulator.run(ticks.first(std::min<size_t>(ticks.size(), to - from))).size());
            if (progress_) progress_(from, to);
        }
    }

    bool attempt(Way way, std::span<const SystemHash> other_side, std::optional<Checkpoint>& before) {
        Simulator& simulator = party_.simulator;
        Recording& recording = party_.recording;
        const Tick from = way.from ? way.from->tick : recording.first_tick();
        tried_before_ = tried_before_ || from == tick_ - 1;
        is_at_end_ = false;
        if (way.rehearsals > 0) {
            rehearse(simulator, repeated(*way.from), way.rehearsals);
        } else if (!(way.from ? simulator.start(recording.header(), &*way.from)
                              : start_as_recorded(simulator, recording))) {
            return false;
        }
        run(from, tick_ - 1);
        Checkpoint reached = before ? Checkpoint{} : simulator.state();
        Probe made = simulator.probe(recording.ticks_from(tick_).or_throw().front(), other_side);
        is_at_end_ = made.last_hash() == party_.hash;
        const bool was_right_before =
            is_at_end_ || (party_.recorded && reached.hash == recording.hash_at(tick_ - 1).or_throw());
        if (!before && was_right_before) before = std::move(reached);
        if (!is_at_end_) return false;
        probe = std::move(made);
        end = simulator.state();
        repeated_from = from;
        way_ = std::move(way);
        return true;
    }

    const BisectSide& party_;
    Tick tick_;
    const Progress& progress_;
    bool stored_ = false;
    bool tried_before_ = false;
    bool tried_starts_ = false;
    std::optional<Repetitions> repetitions_;
    std::optional<Way> way_;  // that gave the party's own hash
    bool is_at_end_ = false;  // the simulator has the party's state at the end of the tick
};

void name_system(const Probe& a, const Probe& b, Findings& findings) {
    bool same_systems_so_far = true;
    for (size_t i = 0; i < a.hashes.size() && !findings.system; ++i) {
        const SystemHash& ours = a.hashes[i];
        same_systems_so_far = same_systems_so_far && i < b.hashes.size() && b.hashes[i].system == ours.system;
        const auto differs = [&](const SystemHash& theirs) { return theirs.system == ours.system && theirs != ours; };
        if (std::any_of(b.hashes.begin(), b.hashes.end(), differs)) findings.system = ours.system;
    }
    if (!same_systems_so_far || !findings.system) {
        findings.notes.emplace_back("the two do not run the same systems, and one that only one runs may be the cause");
    }
    if (findings.system == a.parted_after && findings.system == b.parted_after) {
        findings.causes = state_differences(a.state_then, b.state_then);
    }
}

// A system that gives two results from one state is at fault, though neither need be what the two runs had.
void infer_system(SideProbe& side, const Checkpoint& before, Findings& findings) {
    const auto makings = side.unlike_makings(before);
    if (!makings) return;
    name_system(makings->first, makings->second, findings);
    findings.inferred = findings.system.has_value();
    findings.notes.emplace_back(
        "the system is inferred: it gives different results when one process makes the tick again and again from the "
        "same state, so it depends on something outside the world, such as a static variable. The values of the cause "
        "are two of those results, and need not be what the two runs had");
}

void note_rehearsals(const std::string& name, const SideProbe& side, Findings& findings) {
    if (side.rehearsals() == 0) return;
    findings.notes.push_back(
        joined("the hash of ", name, " came only when one process had made the tick ", side.rehearsals() + 1,
               " times from the same state, so it depends on something outside the world, such as a static variable"));
}

void list_effects(const Checkpoint& a, const Checkpoint& b, Findings& findings) {
    findings.effects = state_differences(a.state, b.state);
    if (findings.inferred) return;
    findings.effects.total -= std::erase_if(findings.effects.listed, [&](const FieldDifference& effect) {
        const std::vector<FieldDifference>& causes = findings.causes.listed;
        return std::any_of(causes.begin(), causes.end(), [&](auto& cause) { return cause.same_place(effect); });
    });
    // A cause that was too many to list cannot be told from an effect.
    const uint64_t unlisted = findings.causes.total - findings.causes.listed.size();
    findings.effects.total -= std::min(unlisted, findings.effects.total - findings.effects.listed.size());
}

void look_later(SideProbe& a, SideProbe& b, Findings& findings) {
    const std::optional<Tick> later = (a.end ? b : a).next_checkpoint();
    const std::optional<Checkpoint> in_a = later ? a.state_at_later(*later) : std::nullopt;
    const std::optional<Checkpoint> in_b = in_a ? b.state_at_later(*later) : std::nullopt;
    if (!in_b) return;
    findings.later_tick = later;
    findings.later = state_differences(in_a->state, in_b->state);
    if (findings.later.total == 0) findings.notes.push_back(joined("by tick ", *later, " the two agree again"));
}

}  // namespace

Result<uint64_t> start_as_recorded(Simulator& simulator, const Recording& recording) {
    if (recording.first_tick() == 0) return simulator.start(recording.header(), nullptr);
    const Checkpoint first = recording.checkpoint(recording.first_tick()).or_throw();
    return simulator.start(recording.header(), &first);
}

void narrow(const BisectSide& a, const BisectSide& b, Tick tick, const Progress& progress, Findings& findings) {
    findings.cause = Findings::Cause::state;
    findings.tick = tick;
    SideProbe first(a, tick, progress);
    SideProbe second(b, tick, progress);
    std::optional<Checkpoint> before;
    // Each keeps its state where its hashes leave the other's, and may need the `before` that the other finds. So both
    // go twice, which also shows whether `before` is enough for the one that found it.
    for (int round = 0; round < 2; ++round) {
        first.examine(second.hashes(), before);
        second.examine(first.hashes(), before);
    }
    // The second may have become known only at its last try.
    first.examine(second.hashes(), before);
    if (first.probe && second.probe) name_system(*first.probe, *second.probe, findings);
    note_rehearsals(a.name, first, findings);
    note_rehearsals(b.name, second, findings);
    for (const SideProbe* witness : {&first, &second}) {
        if (!witness->probe) findings.notes.push_back(witness->what_is_unknown());
    }
    for (SideProbe* witness : {&first, &second}) {
        if (!witness->probe && !findings.system && before) infer_system(*witness, *before, findings);
    }
    if (first.end && second.end) {
        list_effects(*first.end, *second.end, findings);
    } else {
        look_later(first, second, findings);
    }

    const Tick needed = std::min({first.repeated_from, second.repeated_from, tick - 1});
    const bool from_before = before && needed == tick - 1;
    findings.repeats_from = from_before ? std::move(*before)
                                        : a.recording.checkpoint(std::max(needed, a.recording.first_tick())).or_throw();
    if (needed == tick - 1) return;
    findings.notes.push_back(
        (first.repeated_from == needed ? a : b).name +
        " computes another result if it is loaded just before the tick, so something that is not saved, "
        "such as a cache or a static variable, affects it");
}

}  // namespace borough
